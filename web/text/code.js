// The Code tab.
export const CODE = {
  source: ["The source, as it runs", "正在运行的源代码"],
  sourceFile: ["File", "文件"],
  console: ["Python console", "Python 控制台"],
  consoleAbout: [
    "`lab` is this experiment and `np` is NumPy. Whatever one run changes is one undo entry.",
    "`lab` 就是当前实验，`np` 是 NumPy。一次运行所做的更改算一条撤销记录。",
  ],
  "snippet.read": ["Read a weight", "读取权重"],
  "snippet.attend": ["An attention row by hand", "手算一行注意力"],
  "snippet.edit": ["Edit a weight", "修改权重"],
  pythonCode: ["Python code", "Python 代码"],
  editorKeys: [
    "Ctrl+Enter runs · Tab indents · Esc, then Tab, leaves",
    "Ctrl+Enter 运行 · Tab 缩进 · 先按 Esc 再按 Tab 离开",
  ],
  run: ["Run", "运行"],
  output: ["Output", "输出"],
  noOutput: ["Done, with no output.", "运行完毕，没有输出。"],
  trustTitle: ["This file holds Python code", "这个文件带有 Python 代码"],
  trustAbout: [
    "Opening it lets this code run. Code can read and change all your work in this page, so say yes only if you trust whoever wrote it.",
    "打开它就会运行下面的代码。代码能读取和修改你在本页的全部工作，所以只有信任作者时才同意。",
  ],
  trustNo: ["Don't open", "不打开"],
  trustYes: ["Run the code and open", "运行代码并打开"],
  edits: ["Changes made by code: {count}", "用代码做过的修改：{count} 次"],
  editsNote: ["These are only a record, and are never run again.", "这些只是记录，不会再次运行。"],
};
