import { followAloud } from "./announcer.js";
import "./presses.js";
import "./playing.js";

followAloud("table/events");
