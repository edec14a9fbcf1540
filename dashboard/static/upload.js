import { byId, get, pause, post, postFiles } from "./page.js";

const ASK_EVERY_MS = 500;

const form = byId("upload");

function showProgress(shown) {
  [form.hidden, byId("progress").hidden] = [shown, !shown];
}

async function followImport(path) {
  showProgress(true);
  byId("sent").value = 1;
  history.replaceState(null, "", path); // So that a reload, or a phone that has slept, finds it again.
  for (;;) {
    const progress = await get(`${path}/progress`);
    if (progress?.game) return location.replace(progress.game);
    if (progress?.problem) return location.reload();
    if (progress) byId("refereed").value = progress.done;
    await pause(ASK_EVERY_MS);
  }
}

const hasSlaps = () => "slaps" in form.elements.game.selectedOptions[0].dataset;
const offerSlaps = () => (byId("slaps-field").hidden = !hasSlaps());
form.elements.game.onchange = offerSlaps;
addEventListener("pageshow", offerSlaps); // A browser may bring back the last choice.

form.onsubmit = async (event) => {
  event.preventDefault();
  const { game, north, south, video, slaps } = form.elements;
  const marked = hasSlaps() ? [...slaps.files] : [];
  const files = [...marked, video.files[0]];
  const upload = { game: game.value, north: north.value || "north", south: south.value || "south", slaps_bytes: marked[0]?.size ?? 0, video_bytes: video.files[0].size };
  // A browser shows no answer until it has sent everything, so ask first.
  const query = new URLSearchParams(upload);
  if (!(await post(form.dataset.check, upload))) return;
  if (marked.length && !(await postFiles(`${form.dataset.checkSlaps}?${query}`, marked, () => {}))) return;
  if (form.hidden) return;
  showProgress(true);
  const begun = await postFiles(`${form.action}?${query}`, files, (share) => (byId("sent").value = share));
  if (begun) followImport(begun.page);
  else showProgress(false);
};

if (form.hidden) followImport(location.pathname);
