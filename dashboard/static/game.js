import { correct, showEvidence } from "./evidence.js";
import "./keeping.js";
import "./moves.js";
import { byId, get, onTap, replace } from "./page.js";
import { lastBy, Player } from "./player.js";

const LEAP_S = 2;
const SETTLED_MS = 200; // Safari allows few changes of address, and the slider makes many.
const SECONDS = new Intl.NumberFormat(document.documentElement.lang, { minimumIntegerDigits: 2, minimumFractionDigits: 3 });

const paths = byId("review").dataset;
const player = new Player(byId("video"), show);
const shown = {};
let tracks = {};
let chosen; // Several rulings can share a frame, so the clock alone does not say which was asked for.
let settling;

const timeOf = (element) => Number(element.dataset.t);
const listed = () => [...byId("rulings").querySelectorAll(byId("notable").checked ? "[data-t]:not(.legal), .changed" : "[data-t]")];
const moment = () => player.now.toFixed(3);

function current(rows = listed()) {
  return rows.includes(chosen) && timeOf(chosen) === player.now ? chosen : rows[lastBy(player.now, rows, timeOf)];
}

function put(id, html) {
  if (shown[id] !== html) replace(id, (shown[id] = html));
}

function show() {
  const { now, segment, playing, broken } = player;
  for (const [id, layers] of Object.entries(tracks)) {
    put(id, layers.map((steps) => steps[lastBy(now, steps, ([t]) => t)]?.[1] ?? "").join(""));
  }
  if (segment) byId("readings").setAttribute("viewBox", `0 0 ${segment.width} ${segment.height}`);
  byId("screen").dataset.state = broken ? "broken" : segment ? "filmed" : "unfilmed";
  byId("play").setAttribute("aria-pressed", playing);
  const clock = `${Math.floor(moment() / 60)}:${SECONDS.format(moment() % 60)}`;
  Object.assign(byId("clock"), { textContent: clock, href: `?t=${moment()}` });
  Object.assign(byId("slider"), { value: now, ariaValueText: clock });
  highlight(current());
  clearTimeout(settling);
  if (!playing) settling = setTimeout(() => history.replaceState(history.state, "", `?t=${moment()}`), SETTLED_MS);
}

function highlight(row) {
  const [list, last] = [byId("rulings"), byId("rulings").querySelector("[aria-current]")];
  put("current", row ? `<li class="${row.className}">${row.querySelector(".ruling").outerHTML}</li>` : "");
  if (row === last) return;
  last?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
  const outOfSight = row && (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight);
  if (outOfSight) list.scrollTop = row.offsetTop - list.clientHeight / 2;
}

function jump(t, row) {
  player.pause();
  chosen = row;
  player.seek(t);
}

function skip(by) {
  const rows = listed();
  const here = current(rows);
  const passed = here && by < 0 && player.now - timeOf(here) > (player.playing ? 1 : 0.002);
  const row = passed ? here : rows[rows.indexOf(here) + by];
  if (row) jump(timeOf(row), row);
}

function changeSpeed() {
  const speed = byId("speed");
  speed.selectedIndex = (speed.selectedIndex + 1) % speed.length;
  speed.onchange();
}

const ACTIONS = {
  play: () => (player.playing ? player.pause() : player.play()),
  frameBack: () => player.step(-1),
  frameOn: () => player.step(1),
  leapBack: () => player.seek(player.now - LEAP_S),
  leapOn: () => player.seek(player.now + LEAP_S),
  previous: () => skip(-1),
  next: () => skip(1),
  speed: changeSpeed,
  evidence: () => byId("current").querySelector("a")?.click(),
  readings: () => byId("drawn").click(),
  missed: () => showEvidence(`${paths.missed}?t=${moment()}`),
  help: () => byId("shortcuts").showModal(),
  slapNorth: () => document.querySelector(".north[data-slap]")?.click(),
  slapSouth: () => document.querySelector(".south[data-slap]")?.click(),
};

onTap("[data-do]", ({ dataset }) => ACTIONS[dataset.do]());
onTap("[data-evidence], [data-do=missed]", () => player.pause());
onTap("#rulings [data-t] a", (link) => jump(timeOf(link.parentElement), link.parentElement));
onTap("[data-watch]", (link) => {
  byId("evidence").close();
  jump(Number(link.dataset.watch), chosen);
  byId("review").scrollIntoView({ block: "nearest" });
});
onTap("[data-slap]", ({ dataset }) =>
  correct(paths.corrections, { event: "add_slap", at: Number(player.now.toFixed(6)), player: dataset.slap }),
);
byId("slider").oninput = ({ target }) => player.seek(target.valueAsNumber);
byId("speed").onchange = () => (player.speed = Number(byId("speed").value));
byId("notable").onchange = show;

document.onkeydown = (event) => {
  const key = (event.shiftKey && event.key.startsWith("Arrow") ? "Shift+" : "") + event.key.toLowerCase();
  const action = byId("shortcuts").querySelector(`[data-key="${CSS.escape(key)}"]`)?.dataset.action;
  const itsOwn = key === " " ? "button, select, summary, [type=checkbox]" : key.startsWith("arrow") && "select";
  const meantOtherwise = event.ctrlKey || event.metaKey || event.altKey || (itsOwn && event.target.matches(itsOwn));
  if (!action || meantOtherwise || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  ACTIONS[action]();
};

async function load(t) {
  const film = await get(paths.film);
  if (!film) return;
  for (const [id, html] of Object.entries(film.parts)) put(id, html);
  tracks = film.tracks;
  Object.assign(byId("slider"), { min: film.begins, max: film.ends });
  player.load(film, t ?? film.segments[0]?.t ?? 0);
}

document.addEventListener("corrected", () => load(player.now));
load(Number(new URLSearchParams(location.search).get("t")) || undefined);
