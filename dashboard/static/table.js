import { followAloud } from "./announcer.js";
import "./playing.js";

followAloud("table/events");
