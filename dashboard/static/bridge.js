import { byId, get, onTap, pause, replace, version } from "./page.js";

const KEY = "cardref-bridge-seat";
const RETRY_MS = 1500;

let ownSeat = "";
try {
  ownSeat = localStorage.getItem(KEY) ?? "";
} catch {
  // A browser may forbid storage. The seat then lasts as long as the page.
}

/** A device with a seat of its own can call only in that seat's turn. */
function showOwnSeat() {
  for (const button of document.querySelectorAll("[data-own-seat]")) {
    button.setAttribute("aria-pressed", button.dataset.ownSeat === ownSeat);
  }
  for (const box of document.querySelectorAll("[data-turn]")) {
    box.disabled = Boolean(ownSeat) && box.dataset.turn !== ownSeat;
  }
}

const shown = { alerting: "", alerts: "" };
let askedFor;

/** What all screens share has no alerts, so each phone asks for its own whenever the board has changed. */
async function showAlerts() {
  const from = document.querySelector("#actions [data-alerts]")?.dataset.alerts;
  const wanted = `${from} ${ownSeat} ${version()}`;
  if (wanted === askedFor || !byId("actions")) return;
  askedFor = wanted;
  const parts = from ? await get(`${from}?seat=${ownSeat}`, document.createElement("p")) : {};
  if (!parts) await pause(RETRY_MS);
  if (askedFor !== wanted) return;
  if (!parts) {
    askedFor = null;
    return showAlerts();
  }
  for (const id in shown) if (shown[id] !== (parts[id] ?? "")) replace(id, (shown[id] = parts[id] ?? ""));
}

function update() {
  showOwnSeat();
  showAlerts();
}

onTap("[data-own-seat]", (button) => {
  ownSeat = button.dataset.ownSeat;
  update();
  try {
    localStorage.setItem(KEY, ownSeat);
  } catch {
    // As above.
  }
});

// Beside the actions, which are drawn afresh with each call, so that nobody's typing is interrupted.
byId("actions")?.after(...Object.keys(shown).map((id) => Object.assign(document.createElement("section"), { id })));
byId("alerts")?.setAttribute("aria-live", "polite");
new MutationObserver(update).observe(document.body, { childList: true, subtree: true });
update();
