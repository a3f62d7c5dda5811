// What figures of every kind say.
export const FIGURES = {
  "chart.run": ["run", "实验"],
  "chart.range": ["{name}, range", "{name}的范围"],
  "chart.mean": ["mean", "均值"],
  "chart.meanOver": ["{mean} over steps {first}–{last}", "{mean}（第 {first}–{last} 步）"],
  "chart.whole": ["All {count}", "全部 {count} 个"],
  "chart.closeUp": ["Close-up: {first}–{last}", "放大：{first}–{last}"],
  key: ["key", "键"],
};
