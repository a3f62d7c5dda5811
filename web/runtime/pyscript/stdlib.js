// Replaces the script that writes and compiles PyScript's Python at every start: the library holds it compiled.
export const stdlib = "import pyscript";
export const optional = "";
