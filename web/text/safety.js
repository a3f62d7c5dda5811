// What keeps the user's work safe: restarts of Python.
export const SAFETY = {
  "restarted.died": ["Python stopped unexpectedly and was restarted. {state}", "Python 意外停止，现已重启。{state}"],
  "restarted.killed": ["Python was restarted. {state}", "Python 已重启。{state}"],
  "restarted.memory": ["Python ran out of memory and was restarted. {state}", "Python 内存耗尽，现已重启。{state}"],
  asBefore: ["The experiment and its undo history are as they were before.", "实验和撤销记录与之前相同。"],
  atCheckpoint: [
    "Training went back to its last checkpoint, at step {step}. The undo history is intact.",
    "训练已回到最近的检查点，即第 {step} 步。撤销记录仍在。",
  ],
  outOfMemory: [
    "This filled Python's memory (2 GiB at most), so Python was restarted. Your experiment is intact.",
    "这项操作占满了 Python 的内存（最多 2 GiB），因此 Python 被重启了。你的实验完好无损。",
  ],
  heldUp: [
    "Python is still busy, so the page and Save are waiting. A restart ends what is running, and keeps your experiment.",
    "Python 仍在忙，页面和“保存”都在等它。重启会结束正在运行的操作，实验不会丢失。",
  ],
  restartPython: ["Restart Python", "重启 Python"],
};
