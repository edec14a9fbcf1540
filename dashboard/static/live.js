const PICTURE_EVERY_MS = 66;
const RETRY_MS = 1500;
const BEAT_MS = 700;

const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function follow() {
  const events = new EventSource("events");
  const shown = {};
  events.onmessage = ({ data }) => {
    byId("offline").hidden = true;
    for (const [id, html] of Object.entries(JSON.parse(data))) {
      // Replacing a part that has not changed would swallow a tap on one of its buttons.
      if (shown[id] !== html) byId(id).innerHTML = shown[id] = html;
    }
  };
  // A browser gives up for good on a refused stream, so reconnect by hand.
  events.onerror = () => {
    events.close();
    byId("offline").hidden = false;
    setTimeout(follow, RETRY_MS);
  };
}

async function showPictures() {
  const picture = byId("picture");
  for (;;) {
    const due = pause(PICTURE_EVERY_MS);
    if (!document.hidden) {
      picture.src = `picture.jpg?${Date.now()}`;
      await picture.decode().catch(() => pause(RETRY_MS));
    }
    await due;
  }
}

/** Resolves to what went wrong, or to nothing. */
async function post(path, body) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    return (await response.json()).error;
  } catch {
    return "Not connected to the referee.";
  }
}

const dialog = byId("new-game");
byId("open-new-game").onclick = () => dialog.showModal();
byId("cancel").onclick = () => dialog.close();
dialog.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  const problem = await post("games", Object.fromEntries(new FormData(event.target)));
  byId("problem").textContent = problem ?? "";
  if (!problem) dialog.close();
};

byId("questions").onclick = ({ target }) => {
  const { seat, out } = target.dataset;
  if (seat) post("replies", { seat, out_of_cards: out === "true" });
};

byId("count-down").onclick = async ({ target }) => {
  const countdown = byId("countdown");
  target.disabled = true;
  countdown.hidden = false;
  for (const word of ["One", "Two", "Three!"]) {
    countdown.textContent = word;
    await pause(BEAT_MS);
  }
  countdown.hidden = true;
  target.disabled = false;
};

follow();
showPictures();
