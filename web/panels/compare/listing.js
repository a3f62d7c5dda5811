const IN_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+$/;
const COMMA_INSIDE_A_NUMBER = /,0\d/;

/** Numbers as people list them. What is no number, or may be several, stays text for Python to refuse by name. @param {string} text */
export function listedNumbers(text) {
  const groups = text
    .replaceAll("，", "、")
    .normalize("NFKC")
    .split(/,?[\s;、]+/)
    .filter(Boolean);
  /** A comma with no space after it divides a list, unless the list is divided otherwise. @param {string} group */
  function pieces(group) {
    if (IN_THOUSANDS.test(group) && (groups.length > 1 || /^\d,\d+$/.test(group))) return [group.replaceAll(",", "")];
    return COMMA_INSIDE_A_NUMBER.test(group) ? [group] : group.split(",").filter(Boolean);
  }
  return groups.flatMap(pieces).map((piece) => (Number.isNaN(Number(piece)) ? piece : Number(piece)));
}
