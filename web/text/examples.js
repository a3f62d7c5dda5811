// The examples' names, and what the grokking example shows: two accuracies, and circles in the embeddings.
export const EXAMPLES = {
  "preset.quick": ["quick", "快速 quick"],
  "preset.deep": ["deep", "深层 deep"],
  "example.storyteller-zh": ["Chinese storyteller · trained", "中文故事家 · 已训练"],
  "example.storyteller-en": ["English storyteller · trained", "英文故事家 · 已训练"],
  "example.facts-zh": ["Chinese animal facts · trained", "中文动物档案 · 已训练"],
  "example.facts-en": ["English animal facts · trained", "英文动物档案 · 已训练"],
  "example.grok": ["Puzzle: grokking", "谜题：顿悟"],
  "grok.accuracies": ["Accuracy on training and held-out sums", "训练题与留出题的正确率"],
  "grok.training": ["training", "训练题"],
  "grok.latest": [
    "At step {step} it gets {training} of the training sums right, and {heldOut} of the held-out ones.",
    "第 {step} 步：训练题答对 {training}，留出题答对 {heldOut}。",
  ],
  "grok.untrained": [
    "First it learns the training sums by heart. Watch how much later the held-out ones follow.",
    "模型会先把训练题背下来。看看留出题要晚多久才跟上。",
  ],
  "grok.number": ["Number", "数"],
  "grok.whichCircle": ["Which circle, strongest first", "第几个圆（从强到弱）"],
  "grok.circle": ["circle {rank}", "圆 {rank}"],
  "inside.map.circle": ["numbers", "数"],
  "inside.mapHow.circle": [
    "The {count} numbers, on the plane in which counting through them comes closest to {frequency} laps of a circle. The line joins them in that circle's order: a tangle until the model has found the rule, and then a ring. This plane keeps {explained} of the variance.",
    "{count} 个数的向量，投影到一个平面上：在这里，从头数到尾最接近绕圆 {frequency} 圈。连线按它们在圆上应有的顺序：模型找到规律之前是一团乱线，之后是一个圆环。这个平面保留了 {explained} 的方差。",
  ],
};
