// Keeps a page's parts up to date, through sleep, a lost network and a restart.
import { api, byId, post, replace } from "./page.js";

const RETRY_MS = 1500;
const POLL_MS = 500;
const SILENCE_MS = 5000; // The server says something every second.

function setOffline(offline) {
  if (byId("offline").hidden === offline) document.dispatchEvent(new CustomEvent("connection", { detail: !offline }));
  byId("offline").hidden = !offline;
  document.body.classList.toggle("offline", offline);
}

/** A stream does not tell why it was refused. */
async function leaveIfUnpaired() {
  const answer = await fetch(api("rules")).catch(() => null);
  if (answer?.status === 401) location.replace(document.body.dataset.pair);
}

/** A Pi has no clock of its own, and forgets the date at each restart. */
function tellTheTime() {
  const unseen = document.createElement("p");
  if (document.body.dataset.clock) post(document.body.dataset.clock, { now_ms: Date.now() }, unseen);
}

/** Calls `told` with each event, once its `parts` are in place. */
export function follow(path, told) {
  const shown = {};
  let heard = document.body.dataset.heard;
  let events, timer, heardAt, polling;

  function expectMore() {
    heardAt = Date.now();
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
  }

  // A browser gives up for good on a refused stream, and never notices a dead one, so reconnect by hand.
  function lost() {
    events.close();
    clearTimeout(timer);
    timer = setTimeout(connect, RETRY_MS);
    setOffline(true);
    leaveIfUnpaired();
  }

  // A browser has six connections, so the server lets only its newest tabs keep a stream open.
  function poll() {
    events.close();
    clearTimeout(timer);
    polling = true;
    timer = setTimeout(() => connect(Date.now() - heardAt > SILENCE_MS ? "new" : "polling"), POLL_MS);
  }

  function connect(tab = "new") {
    events?.close();
    events = new EventSource(`${path}?after=${encodeURIComponent(heard)}&tab=${tab}`);
    polling = tab === "polling";
    if (!polling) events.onopen = tellTheTime;
    events.addEventListener("poll", poll);
    events.onerror = lost;
    events.onmessage = ({ data, lastEventId }) => {
      // What has queued up during a sleep is not news, and must not sound as if it had just happened.
      if (Date.now() - heardAt > SILENCE_MS) return connect();
      expectMore();
      setOffline(false);
      const event = JSON.parse(data);
      if (!event.parts) return;
      if (event.playing !== document.body.dataset.playing) return location.reload(); // Each game has its own page.
      heard = lastEventId;
      for (const [id, html] of Object.entries(event.parts)) {
        // Replacing a part that has not changed would swallow a tap on one of its buttons.
        if (shown[id] !== html) replace(id, (shown[id] = html));
      }
      told(event);
    };
    expectMore();
  }

  addEventListener("offline", lost);
  document.addEventListener("visibilitychange", () => {
    if (Date.now() - heardAt > SILENCE_MS || (polling && !document.hidden)) connect();
  });
  connect();
}
