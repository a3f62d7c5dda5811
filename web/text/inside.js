// The Inside tab and its figures.
export const INSIDE = {
  "inside.heads": ["Every head", "所有注意力头"],
  "inside.headsHow": [
    "Each tile is one head's attention matrix, with the chosen character's row outlined. Click one to select it.",
    "每个方块是一个头的注意力矩阵，框出的是所选字的那一行。点击即可选中这个头。",
  ],
  "inside.headsPooled": [
    " A cell shows the largest of {factor} × {factor} weights.",
    "每一格显示 {factor} × {factor} 个权重中最大的一个。",
  ],
  "inside.looksMost": ["{query} looks most at {key}: weight {weight}", "{query} 最关注 {key}：权重 {weight}"],
  "inside.strongestKey": ["looks most at", "最关注"],

  "inside.importance": ["Which head matters?", "哪个头最重要？"],
  "inside.importanceHow": [
    "The change in loss on {characters} fixed characters when one head is zeroed: the redder, the more it is needed. Click one to zero it.",
    "把一个头清零后，{characters} 个固定字符上的损失变化：越红，模型越离不开它。点击即可将它清零。",
  ],
  "inside.importanceHowPuzzle": [
    "The change in loss, and the accuracy that is left, on held-out problems when one head is zeroed. Click one to zero it.",
    "把一个头清零后，留出题目上的损失变化和剩下的正确率。点击即可将它清零。",
  ],
  "inside.allHeadsOn": ["With every head on: loss {loss}", "所有头都开启时：损失 {loss}"],
  "inside.lossChange": ["change in loss", "损失变化"],
  "inside.restoreHead": ["Switch the head back on", "恢复被清零的头"],

  "inside.sampling": ["From probabilities to a choice", "从概率到抽样"],
  "inside.samplingHow": [
    "What may follow “{after}”. Temperature sharpens or flattens the shares and drops UNK; top-k and top-p cut the tail and share it out again. The character is drawn from the last column.",
    "“{after}”之后可能出现的字。温度让分布变尖或变平，并去掉 UNK；top-k 和 top-p 截去尾部，再重新归一化。最终按最后一列抽样。",
  ],
  "inside.raw": ["Model", "模型原始"],
  "inside.temperature": ["Temperature {value}", "温度 {value}"],
  "inside.kept": ["{kept} possible", "{kept} 个候选"],
  "inside.others": ["others", "其余"],
  "inside.dropped": ["dropped", "已排除"],
};
