// Where the table has no buttons, keys stand in for them.
import { post } from "./page.js";

document.addEventListener("keydown", (event) => {
  const button = JSON.parse(document.querySelector("[data-keys]")?.dataset.keys ?? "{}")[event.key?.toLowerCase()];
  // Play goes on while somebody looks at the evidence.
  const asking = document.querySelector("dialog[open]:not(#evidence)");
  const meantOtherwise = event.repeat || event.ctrlKey || event.metaKey || asking;
  if (button && !meantOtherwise) {
    post("keys", { button, pressed_ms: event.timeStamp, sent_ms: Math.max(performance.now(), event.timeStamp) });
  }
});
