import { followAloud } from "./announcer.js";
import "./presses.js";
import { byId, keepFresh, showPictures } from "./page.js";

followAloud("screen/events");
showPictures();
keepFresh(byId("invitation"), "html");
