// Replaces the script that writes and compiles PyScript's Python at every start: the library holds it compiled, for
// code that imports it.
export const stdlib = "";
export const optional = "";
