import { offerCameras } from "./camera-choice.js";
import { follow } from "./following.js";
import { byId, post, showPictures } from "./page.js";
import "./presses.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE_PX = 8;

document.onclick = async ({ target }) => {
  if (!target.matches("button[data-ask]")) return;
  const request = JSON.parse(target.dataset.ask);
  if ((await post("setup", request)) && request.do === "finish") location.assign("./");
};

document.onsubmit = (event) => {
  if (!event.target.dataset.ask) return;
  event.preventDefault();
  const [request, fields] = [JSON.parse(event.target.dataset.ask), new FormData(event.target)];
  // A card's rank and suit are two fields of one name.
  for (const name of fields.keys()) request[name] = fields.getAll(name).join("");
  post("setup", request);
};

const zones = byId("zones");
let nudged;

function move(zone, dx, dy) {
  const corners = Array.from(zone.points);
  const middle = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  return post("setup", { do: "move_zone", zone: Number(zone.dataset.zone), x: middle("x") + dx, y: middle("y") + dy });
}

zones.onpointerdown = (down) => {
  const zone = down.target.closest(".movable polygon");
  if (!zone) return;
  const scale = zone.getScreenCTM().a;
  const shift = (event) => [(event.clientX - down.clientX) / scale, (event.clientY - down.clientY) / scale];
  zone.setPointerCapture(down.pointerId);
  zone.onpointermove = (event) => zone.setAttribute("transform", `translate(${shift(event)})`);
  zone.onpointerup = zone.onpointercancel = async (event) => {
    zone.onpointermove = zone.onpointerup = zone.onpointercancel = null;
    if (event.type === "pointerup") await move(zone, ...shift(event));
    // By then the stored zone has replaced this one, unless it could not go there.
    setTimeout(() => zone.removeAttribute("transform"), 500);
  };
};

zones.onkeydown = (event) => {
  if (!NUDGES[event.key]) return;
  event.preventDefault();
  nudged = event.target.dataset.zone;
  move(event.target, ...NUDGES[event.key].map((way) => way * NUDGE_PX));
};

follow("setup/events", ({ parts }) => {
  if (!("zones" in parts)) return;
  zones.querySelector(`[data-zone="${nudged}"]`)?.focus();
  nudged = undefined;
});
showPictures();
if (byId("cameras")) offerCameras();
