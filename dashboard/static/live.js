import { followAloud } from "./announcer.js";
import "./evidence.js";
import "./keys.js";
import { showPictures } from "./page.js";
import "./playing.js";

followAloud("events");
showPictures();
