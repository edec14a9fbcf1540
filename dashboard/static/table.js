import { followAloud } from "./announcer.js";
import "./keys.js";
import "./playing.js";

followAloud("table/events");
