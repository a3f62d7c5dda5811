import { question } from "../../app/questions.js";
import { Dialog } from "../../controls/Dialog.jsx";

export function Question() {
  if (!question.value) return null;
  const { title, body, choices, answer } = question.value;
  return (
    <Dialog title={title} onClose={() => answer()}>
      {typeof body === "string" ? <p>{body}</p> : body}
      <div class="row">
        {Object.entries(choices).map(([choice, label]) => (
          <button type="button" onClick={() => answer(choice)}>
            {label}
          </button>
        ))}
      </div>
    </Dialog>
  );
}
