// The engine and its cores.
export const ENGINE = {
  engineFaulty: [
    "The fast engine failed its check in this browser, so the lab is using plain NumPy. The numbers are right, but training is much slower. Updating the browser usually mends this.",
    "快速引擎在这个浏览器中未通过自检，因此实验室正在使用普通 NumPy。数值是正确的，但训练会慢很多。更新浏览器通常可以解决。",
  ],
  engineReplaced: [
    "SIMD is faulty in this browser, so NumPy runs either way.",
    "这个浏览器的 SIMD 有故障，因此总是使用 NumPy。",
  ],
  cores: ["Cores (same results)", "核心数（结果不变）"],
  coresAll: ["All ({count})", "全部（{count}）"],
  coresAtMost: ["At most {count}", "最多 {count} 个"],
};
