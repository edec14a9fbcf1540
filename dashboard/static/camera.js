// The phone as the camera: asks for it, shows what it sees, and takes it up again after a call or a sleep.
import { keepAwake, letSleep } from "./awake.js";
import { madeUpName, sendPictures } from "./camera-sender.js";
import { byId, post } from "./page.js";

const WANTED = { facingMode: "environment", width: 1280, height: 720, frameRate: { ideal: 30, max: 30 } };
const CHECK_MS = 2000;

const [video, { dataset: routes }] = [byId("view"), document.querySelector("main")];
let stopSending, opening;
let [sent, countedAt] = [0, 0];

const track = () => video.srcObject?.getVideoTracks()[0];

function say(state) {
  for (const said of document.querySelectorAll("[data-state]")) said.hidden = said.dataset.state !== state;
}

async function open() {
  opening = true;
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    video.parentElement.hidden = false;
    await video.play();
  } finally {
    opening = false;
  }
}

function stop(state) {
  stopSending?.();
  track()?.stop();
  stopSending = video.srcObject = null;
  byId("start").hidden = false;
  byId("stop").hidden = video.parentElement.hidden = true;
  letSleep();
  say(state);
}

function answered(response, answer) {
  if (!response || response.status === 429 || response.status >= 500) return say("unanswered");
  if (response.status === 401) return location.replace(routes.pairing);
  if (response.ok) {
    sent++;
    return say(answer.chosen ? "sending" : "unused");
  }
  stop();
  Object.assign(byId("refusal"), { textContent: answer.error, hidden: false });
}

async function start() {
  if (!(video.requestVideoFrameCallback && window.OffscreenCanvas)) return say("too old");
  byId("start").hidden = byId("refusal").hidden = true;
  say("asking");
  keepAwake().catch(() => null);
  try {
    await open();
  } catch ({ name }) {
    return stop(["NotAllowedError", "NotFoundError"].includes(name) ? name : "failed");
  }
  const sender = madeUpName();
  if (!(await post(routes.start, { sender }))) return stop();
  [sent, countedAt] = [0, performance.now()];
  stopSending = sendPictures(video, routes.pictures, sender, answered);
  byId("stop").hidden = false;
}

/** A call or another app mutes the camera, or ends it for good. */
function check() {
  if (!stopSending || opening || document.hidden) return;
  byId("rate").textContent = Math.round((sent * 1000) / (performance.now() - countedAt));
  [sent, countedAt] = [0, performance.now()];
  if (track().muted || track().readyState === "ended") say("interrupted");
  if (track().readyState === "ended") open().then(() => stopSending || stop(), () => null);
  else if (video.paused) video.play().catch(() => null);
}

if (!isSecureContext) location.replace(routes.pairing);
byId("start").onclick = start;
byId("stop").onclick = () => stop();
video.onresize = () => video.parentElement.classList.toggle("upright", video.videoHeight > video.videoWidth);
// A wake lock ends whenever its page is hidden.
document.addEventListener("visibilitychange", () => stopSending && !document.hidden && keepAwake().catch(() => null));
setInterval(check, CHECK_MS);
