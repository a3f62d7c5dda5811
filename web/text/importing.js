// Files on their way in.

export const IMPORTING = {
  readAs: ["Read it again as:", "换一种编码重新读取："],
  readAsOther: ["If this looks wrong, read it as:", "如果看起来是乱码，可换一种编码："],
  fileWaits: ["“{name}” will open when the work under way has ended.", "“{name}”会在当前的任务结束后打开。"],
  stopAndOpen: ["Stop and open it", "停止并打开"],
  doNotOpen: ["Do not open it", "不打开"],
};
