const PICTURE_EVERY_MS = 66;
const RETRY_MS = 1500;

export const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Keeps the page's parts up to date, and calls `changed` with the id of each that it replaces. */
export function follow(path, changed = () => {}) {
  const events = new EventSource(path);
  const shown = {};
  events.onmessage = ({ data }) => {
    byId("offline").hidden = true;
    for (const [id, html] of Object.entries(JSON.parse(data))) {
      // Replacing a part that has not changed would swallow a tap on one of its buttons.
      if (shown[id] === html) continue;
      byId(id).innerHTML = shown[id] = html;
      changed(id);
    }
  };
  // A browser gives up for good on a refused stream, so reconnect by hand.
  events.onerror = () => {
    events.close();
    byId("offline").hidden = false;
    setTimeout(follow, RETRY_MS, path, changed);
  };
}

export async function showPictures() {
  const picture = byId("picture");
  for (;;) {
    const due = pause(PICTURE_EVERY_MS);
    if (!document.hidden) {
      picture.src = `picture.jpg?${Date.now()}`;
      const arrived = await picture.decode().then(() => true, () => false);
      picture.parentElement.classList.toggle("blank", !arrived);
      if (!arrived) await pause(RETRY_MS);
    }
    await due;
  }
}

/** Resolves to whether the request was taken. If not, `shownIn` says why. */
export async function post(path, body, shownIn = byId("refusal")) {
  let problem;
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    problem = (await response.json()).error;
  } catch {
    problem = "Not connected to the referee.";
  }
  shownIn.textContent = problem ?? "";
  shownIn.hidden = !problem;
  return !problem;
}
