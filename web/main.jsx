import { render } from "preact";
import { draft, fetchDrafts } from "./app/drafts.js";
import { openHandout } from "./app/handout.js";
import { ask, connect } from "./app/link.js";
import { offerScripting } from "./app/scripting.js";
import { startStashing } from "./app/stash.js";
import { constants, screen, show, training } from "./app/store.js";
import { App } from "./panels/App.jsx";
import { bootFailed, bootFinished, showProgress } from "./runtime/boot.js";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/frame.css";
import "./styles/lab.css";

async function start() {
  // A canvas does not redraw when its font arrives, so the font comes first.
  await Promise.all([
    connect(showProgress),
    ...["400", "700"].map((weight) => document.fonts.load(`${weight} 1em "Lab Sans"`)),
  ]);
  [constants.value] = await Promise.all([ask("screen.constants"), show(), fetchDrafts()]);
  await openHandout();
  bootFinished();
  render(<App />, /** @type {HTMLElement} */ (document.getElementById("app")));
  startStashing();
  addEventListener("beforeunload", (event) => {
    const { unsaved, drafts_elsewhere: elsewhere } = screen.peek();
    if (!unsaved && !elsewhere && !training.peek() && draft.peek() === null) return;
    event.preventDefault();
    event.returnValue = true; // Chrome before 119 ignores preventDefault here
  });
}

const ready = start();
ready.catch(bootFailed);
offerScripting(ready);
