/** A note in which what stands between backticks is code. @param {{text: string}} props */
export function WithCode({ text }) {
  return <p class="note">{text.split("`").map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</p>;
}
