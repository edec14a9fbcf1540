// Slaps from this browser: keys, gamepads, and the halves of the table view. Each has the stamp of its event.
import { watchGamepads } from "./gamepads.js";
import { api, byId, onTap, post } from "./page.js";

const ONE_HAND_MS = 150; // A palm comes down as several touches.
const EVDEV_SPACE = "57";
const WORK_THE_PAGE = /^(Tab|Enter|NumpadEnter|Escape|F\d+|(Control|Alt|Meta)(Left|Right))$/;

// The browser's clock may stand still while the page is hidden, so afterwards it goes by another name.
const newClock = () => `page ${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
let clock = newClock();
document.addEventListener("visibilitychange", () => (clock = newClock()));

const told = () => document.querySelector("[data-sources]")?.dataset;
const sources = (kind) => JSON.parse(told()?.sources ?? "[]").filter((source) => source.kind === kind);
const finding = () => document.querySelector("[data-finding]");
const asking = () => document.querySelector("dialog[open]:not(#evidence)"); // Play goes on behind the evidence.

function counts(kind, button, device = "") {
  if (asking()) return false;
  return finding() || sources(kind).some((source) => source.code === button && source.device === device);
}

const unplugged = new Set();
const missing = () => sources("gamepad").some(({ device }) => unplugged.has(device));

function press(kind, button, stamp, more = {}) {
  const times = { clock, pressed_ms: stamp, sent_ms: Math.max(performance.now(), stamp) };
  // The rival may have slapped a pad that is unplugged.
  post(api("presses"), { kind, button, ...times, doubtful: missing(), ...more });
}

/** A letter goes by what is printed on it, and any other key by its place, which Shift does not change. */
const nameOf = ({ key, code }) => (/^\p{L}$/u.test(key) ? key : (code ?? "")).toLowerCase();

function meantOtherwise(event) {
  const typing = event.target.matches?.("textarea, select, input:not([type=radio], [type=checkbox], [type=range])");
  return typing || event.ctrlKey || event.metaKey || event.altKey || WORK_THE_PAGE.test(event.code) || !nameOf(event);
}

function onKey(event) {
  if (meantOtherwise(event)) return;
  const slaps = counts("key", nameOf(event));
  // Space would click or scroll, also where it is the kernel that takes it for a slap.
  const kernels = event.code === "Space" && !asking() && sources("evdev").some(({ code }) => code === EVDEV_SPACE);
  if (slaps || kernels) event.preventDefault();
  if (slaps && event.type === "keydown" && !event.repeat) press("key", nameOf(event), event.timeStamp);
}

document.addEventListener("keydown", onKey);
document.addEventListener("keyup", onKey);

const touchedAt = {};
document.addEventListener("pointerdown", ({ target, pointerType, timeStamp }) => {
  const seat = target.closest("button, a") ? null : target.closest("[data-half]")?.dataset.half;
  if (pointerType === "mouse" || !seat || !counts("touch", seat) || timeStamp - touchedAt[seat] < ONE_HAND_MS) return;
  press("touch", seat, (touchedAt[seat] = timeStamp));
});

onTap("[data-touch]", ({ dataset }) => press("touch", dataset.touch, performance.now()));

watchGamepads({
  pressed(device, button, stamp, resolution_ms) {
    if (counts("gamepad", button, device)) press("gamepad", button, stamp, { device, resolution_ms });
  },
  plugged(device, isIn) {
    unplugged[isIn ? "delete" : "add"](device);
    byId("unplugged")?.remove();
    if (!missing()) return;
    const line = { id: "unplugged", className: "notice fault", role: "alert", textContent: told().unplugged };
    byId("banners").append(Object.assign(document.createElement("p"), line));
  },
});
