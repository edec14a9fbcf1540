// Sounds, speaks and tells screen readers what the server sends. The words and the choice of sound come with it.
import { keepAwake, letSleep } from "./awake.js";
import { follow } from "./following.js";
import { byId } from "./page.js";
import { hush, play, speak } from "./sounds.js";

const MOST_SPOKEN_LATE = 3;
const MOST_IN_THE_LOG = 50;
const MISSED_SHOWN_MS = 20000;

const [button, log, missed] = [byId("sound"), byId("heard"), byId("missed")];
const isOn = () => button.getAttribute("aria-pressed") === "true";
const currentSignals = () => [...byId("signals").children].map(({ dataset }) => ({ ...dataset }));
let signals = currentSignals();
let audio, missedTimer;

function setOn(on) {
  button.setAttribute("aria-pressed", on);
  if (!on) {
    hush();
    letSleep();
    return;
  }
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // Or an iPhone's mute switch silences it.
  audio ??= new (window.AudioContext ?? window.webkitAudioContext)();
  audio.resume();
  // If the browser wants another tap, the button must not claim to be on.
  keepAwake().catch((error) => error.name === "NotAllowedError" && setOn(false));
}

function announce(cues) {
  if (!isOn()) return;
  // Speech that queued up would be taken for a later ruling's.
  if (cues.some((cue) => cue.speech)) hush();
  for (const { sound, speech } of cues) {
    if (sound && audio.state === "running") play(audio, sound);
    if (speech) speak(speech);
  }
}

function logged(html) {
  const lines = [...document.createRange().createContextualFragment(html).children];
  log.append(...lines);
  while (log.children.length > MOST_IN_THE_LOG) log.firstElementChild.remove();
  return lines.map(({ dataset }) => ({ ...dataset }));
}

function catchUp(html) {
  const spoken = logged(html).filter((cue) => cue.speech).slice(-MOST_SPOKEN_LATE);
  if (spoken.length) announce([{ speech: log.dataset.earlier }, ...spoken.map(({ speech }) => ({ speech }))]);
  byId("missed-rulings").innerHTML = html;
  missed.hidden = false;
  clearTimeout(missedTimer);
  missedTimer = setTimeout(() => (missed.hidden = true), MISSED_SHOWN_MS);
}

function told(event) {
  const before = signals;
  signals = currentSignals();
  if (event.missed) catchUp(event.missed);
  if (event.news === undefined) return;
  const fresh = signals.filter((each) => !before.some(({ signal }) => signal === each.signal));
  // A race has sounded once its winner was certain, which can be a second before its ruling.
  const raced = [...before, ...fresh].some(({ sound }) => sound === "race");
  const news = logged(event.news).map((cue) => (raced && cue.sound === "race" ? { speech: cue.speech } : cue));
  for (const { speech } of fresh) if (speech) log.append(Object.assign(document.createElement("p"), { textContent: speech }));
  announce([...news, ...fresh]);
}

button.onclick = () => {
  setOn(!isOn());
  announce([{ speech: log.dataset.on }]); // An iPhone speaks later only if it first has in a tap.
  if (isOn()) play(audio, "note");
};
missed.querySelector("button").onclick = () => (missed.hidden = true);
document.addEventListener("visibilitychange", () => isOn() && !document.hidden && setOn(true));
document.addEventListener("connection", ({ detail }) => detail || announce([{ sound: "fault", speech: log.dataset.lost }]));

export const followAloud = (path) => follow(path, told);
