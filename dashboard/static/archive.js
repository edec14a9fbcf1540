import "./keeping.js";
