import { draftsIn } from "./drafts.js";

const DOUBLE_TAP_MS = 450;
const PICTURE_EVERY_MS = 66;
const RETRY_MS = 1500;
const REFRESH_MS = 3000;

export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const api = (route) => document.body.dataset.api + route;
/** Of the table, as this page shows it. */
export const version = () => byId("version")?.dataset.version;

/** Replaces a part of the page. The keyboard's focus stays on the same link, or on the button now in its place. */
export function replace(id, html) {
  const [part, focused] = [byId(id), document.activeElement];
  const href = part.contains(focused) && focused.getAttribute("href");
  const place = [...part.querySelectorAll("button")].indexOf(focused);
  const [putDraftsBack, before] = [draftsIn(part), version()];
  part.innerHTML = html;
  putDraftsBack();
  if (version() !== before) byId("refusal").hidden = true; // It was about how things stood.
  const buttons = part.querySelectorAll("button");
  const heir = href ? part.querySelector(`[href="${CSS.escape(href)}"]`) : buttons[Math.min(place, buttons.length - 1)];
  heir?.focus({ preventScroll: true });
}

/** For a part with a pairing code, which works once: the next one has to show by itself. */
export async function keepFresh(part, key) {
  for (let shown; ; await pause(REFRESH_MS)) {
    const unseen = document.createElement("p"); // The next try will do.
    const answer = document.hidden ? null : await get(part.dataset.from, unseen);
    if (answer && answer[key] !== shown) replace(part.id, (shown = answer[key]));
  }
}

/** Each is loaded out of sight, since the server keeps the request waiting until there is a new one. */
export async function showPictures() {
  for (let arrived = false; ; ) {
    const due = pause(PICTURE_EVERY_MS);
    if (!document.hidden) {
      const next = Object.assign(new Image(), { id: "picture", alt: byId("picture").alt });
      next.src = `picture.jpg?${arrived ? "next" : "first"}=${Date.now()}`;
      arrived = await next.decode().then(() => true, () => false);
      if (arrived) byId("picture").replaceWith(next);
      byId("picture").parentElement.classList.toggle("blank", !arrived);
      if (!arrived) await pause(RETRY_MS);
    }
    await due;
  }
}

/** The server names a field as scripts know it. */
function inThePagesWords(problem) {
  const [, name, cause] = /^([\w.]+): (.*)/s.exec(problem) ?? [];
  if (!name) return problem;
  const field = [...document.querySelectorAll(`[name="${name}"], [name^="${name}."], [name="${name}[]"]`)].at(0);
  const label = field?.closest("fieldset")?.querySelector("legend") ?? field?.labels?.[0]?.firstChild;
  return label?.textContent.trim() ? `${label.textContent.trim()}: ${cause}` : field || !name.includes(".") ? cause : problem;
}

function ask(method, path, body, shownIn, { sent, seen = version() } = {}) {
  // Unlike fetch, this can tell how much of a video has gone.
  const request = new XMLHttpRequest();
  request.open(method, path);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-CSRFToken", document.querySelector("meta[name=csrf-token]").content);
  if (seen) request.setRequestHeader("X-Seen", seen);
  if (body) request.setRequestHeader("Content-Type", sent ? "application/octet-stream" : "application/json");
  if (sent) request.upload.onprogress = ({ loaded, total }) => sent(loaded / total);
  return new Promise((resolve) => {
    request.onloadend = () => {
      if (request.status === 401) location.replace(document.body.dataset.pair);
      const problem = request.response ? request.response.error : document.body.dataset.unanswered;
      shownIn.textContent = problem ? inThePagesWords(problem) : "";
      shownIn.hidden = !problem;
      if (problem) shownIn.scrollIntoView({ block: "nearest" });
      resolve(problem ? null : request.response);
    };
    request.send(body);
  });
}

// Each of these resolves to the answer, or to null once `shownIn` says what went wrong.

export const get = (path, shownIn = byId("refusal")) => ask("GET", path, null, shownIn);

/** `seen` is the version that it was offered on, if that is not the present one. */
export function post(path, body, shownIn = byId("refusal"), { method = "POST", seen } = {}) {
  // The page may have changed under the finger before it comes down again.
  if (lastClick && performance.now() - lastClick.at < DOUBLE_TAP_MS && lastClick.target.closest("button")) {
    ignoreTapsUntil(lastClick.at + DOUBLE_TAP_MS);
  }
  return ask(method, path, JSON.stringify(body), shownIn, { seen });
}

/** `sent` is called with the share that has gone. */
export const postFiles = (path, files, sent, shownIn = byId("refusal")) =>
  ask("POST", path, new Blob(files), shownIn, { sent });

let lastClick;

function ignoreTapsUntil(time) {
  document.body.style.pointerEvents = "none";
  setTimeout(() => (document.body.style.pointerEvents = ""), time - performance.now());
}

addEventListener("click", (event) => {
  // The page clicks for a keyboard shortcut, and the browser for Enter in a field.
  if (!event.isTrusted || (!event.detail && document.activeElement.matches("input"))) return;
  if (!document.body.style.pointerEvents) return (lastClick = { target: event.target, at: performance.now() });
  event.preventDefault(); // A key can click too.
  event.stopImmediatePropagation();
}, true);
document.addEventListener("connection", ({ detail: isBack }) => isBack && (byId("refusal").hidden = true));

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
onTap("[data-open]", ({ dataset }) => {
  byId(dataset.open).dataset.seen = version() ?? "";
  byId(dataset.open).showModal();
});
