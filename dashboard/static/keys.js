// Where the table has no buttons, two keys stand in for them.
import { post } from "./page.js";

const SEAT_OF_KEY = { a: "north", l: "south" };

document.addEventListener("keydown", (event) => {
  const seat = SEAT_OF_KEY[event.key?.toLowerCase()];
  // Play goes on while somebody looks at the evidence.
  const asking = document.querySelector("dialog[open]:not(#evidence)");
  const meantOtherwise = event.repeat || event.ctrlKey || event.metaKey || asking;
  if (seat && document.querySelector("[data-takes-keys]") && !meantOtherwise) {
    post("keys", { seat, pressed_ms: event.timeStamp, sent_ms: Math.max(performance.now(), event.timeStamp) });
  }
});
