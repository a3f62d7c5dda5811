// Replaces PyScript's list of plugins: the lab uses none of its editors and terminals.
export default {};
