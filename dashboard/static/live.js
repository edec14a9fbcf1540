import { followAloud } from "./announcer.js";
import "./evidence.js";
import { byId, post, showPictures } from "./page.js";
import "./playing.js";

const SEAT_OF_KEY = { a: "north", l: "south" };

document.onkeydown = (event) => {
  const seat = SEAT_OF_KEY[event.key?.toLowerCase()];
  // Play goes on while somebody looks at the evidence.
  const asking = document.querySelector("dialog[open]:not(#evidence)");
  const meantOtherwise = event.repeat || event.ctrlKey || event.metaKey || asking;
  if (seat && byId("keys") && !meantOtherwise) {
    post("keys", { seat, pressed_ms: event.timeStamp, sent_ms: Math.max(performance.now(), event.timeStamp) });
  }
};

followAloud("events");
showPictures();
