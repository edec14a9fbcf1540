const PICTURE_EVERY_MS = 66;
const RETRY_MS = 1500;

export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Replaces a part of the page, and leaves the keyboard's focus on the same link if that is still there. */
export function replace(id, html) {
  const focused = byId(id).contains(document.activeElement) && document.activeElement.getAttribute("href");
  byId(id).innerHTML = html;
  if (focused) byId(id).querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

/** Keeps the page's parts up to date, and calls `changed` with the id of each that it replaces. */
export function follow(path, changed = () => {}) {
  const events = new EventSource(path);
  const shown = {};
  events.onmessage = ({ data }) => {
    byId("offline").hidden = true;
    for (const [id, html] of Object.entries(JSON.parse(data))) {
      // Replacing a part that has not changed would swallow a tap on one of its buttons.
      if (shown[id] === html) continue;
      replace(id, (shown[id] = html));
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

function ask(method, path, body, shownIn, sent) {
  // Unlike fetch, this can tell how much of a video has gone.
  const request = new XMLHttpRequest();
  request.open(method, path);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-CSRFToken", document.querySelector("meta[name=csrf-token]").content);
  if (body) request.setRequestHeader("Content-Type", sent ? "application/octet-stream" : "application/json");
  if (sent) request.upload.onprogress = ({ loaded, total }) => sent(loaded / total);
  return new Promise((resolve) => {
    request.onloadend = () => {
      const problem = request.response ? request.response.error : document.body.dataset.unanswered;
      shownIn.textContent = problem ?? "";
      shownIn.hidden = !problem;
      if (problem) shownIn.scrollIntoView({ block: "nearest" });
      resolve(problem ? null : request.response);
    };
    request.send(body);
  });
}

// Each of these resolves to the answer, or to null once `shownIn` says what went wrong.

export const get = (path, shownIn = byId("refusal")) => ask("GET", path, null, shownIn);

export const post = (path, body, shownIn = byId("refusal")) =>
  ask("POST", path, JSON.stringify(body), shownIn);

/** `sent` is called with the share that has gone. */
export const postFiles = (path, files, sent, shownIn = byId("refusal")) =>
  ask("POST", path, new Blob(files), shownIn, sent);

/** Calls `act` with each element that matches and is tapped, now or later, unless it is wanted in another tab. */
export function onTap(selector, act) {
  document.addEventListener("click", (event) => {
    const tapped = event.target.closest(selector);
    if (!tapped || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act(tapped);
  });
}

onTap("[data-close]", (button) => button.closest("dialog").close());
onTap("[data-open]", (button) => byId(button.dataset.open).showModal());
