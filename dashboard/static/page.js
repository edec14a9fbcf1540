const PICTURE_EVERY_MS = 66;
const RETRY_MS = 1500;
const REFRESH_MS = 3000;

export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const api = (route) => document.body.dataset.api + route;

/** Replaces a part of the page. The keyboard's focus stays on the same link, or on the button now in its place. */
export function replace(id, html) {
  const [part, focused] = [byId(id), document.activeElement];
  const href = part.contains(focused) && focused.getAttribute("href");
  const place = [...part.querySelectorAll("button")].indexOf(focused);
  part.innerHTML = html;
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
      if (request.status === 401) location.replace(document.body.dataset.pair);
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
