declare module "prismjs/components/prism-core.js" {
  const Prism: typeof import("prismjs") & { manual: boolean };
  export default Prism;
}
declare module "prismjs/components/prism-python.js";
