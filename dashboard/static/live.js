import { followAloud } from "./announcer.js";
import "./presses.js";
import "./moves.js";
import { showPictures } from "./page.js";
import "./playing.js";

followAloud(document.querySelector("[data-events]").dataset.events);
showPictures();
