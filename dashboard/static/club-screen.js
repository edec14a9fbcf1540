import { keepAwake } from "./awake.js";
import { followTheClub } from "./club-following.js";
import { byId } from "./page.js";

const TURN_MS = 8000;

/** Nobody scrolls a television, so what does not fit is shown a screenful at a time. */
function turnThePage(part) {
  const atTheEnd = part.scrollTop + part.clientHeight >= part.scrollHeight - 2;
  part.scrollTo({ top: atTheEnd ? 0 : part.scrollTop + 0.85 * part.clientHeight, behavior: "smooth" });
}

followTheClub();
setInterval(() => [byId("club-board"), byId("club-tables")].forEach(turnThePage), TURN_MS);
addEventListener("click", keepAwake, { once: true });
