import { byId, get, onTap, pause, post, postFiles, replace } from "./page.js";

const ASK_EVERY_MS = 500;

const [form, bar, refusal] = [byId("restore"), byId("restoring").querySelector("progress"), byId("not-restored")];

function showProgress(shown) {
  [form.hidden, byId("restoring").hidden] = [shown, !shown];
}

async function followRestoring() {
  showProgress(true);
  let progress;
  while (!progress?.restored && !progress?.problem) {
    await pause(ASK_EVERY_MS);
    progress = await get(form.dataset.progress, refusal);
    if (progress) bar.value = (1 + progress.done) / 2;
  }
  [refusal.textContent, refusal.hidden] = [progress.problem, !progress.problem];
  byId("restored").textContent = progress.restored?.join(" ");
  form.reset();
  showProgress(false);
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const [file] = form.elements.backup.files;
  byId("restored").textContent = "";
  // A browser shows no answer until it has sent everything, so ask first.
  if (!(await post(form.dataset.check, { bytes: file.size }, refusal)) || form.hidden) return;
  showProgress(true);
  if (await postFiles(form.action, [file], (share) => (bar.value = share / 2), refusal)) followRestoring();
  else showProgress(false);
};

if (form.hidden) followRestoring();

async function choose(wanted) {
  byId("chosen").textContent = "";
  const answer = await post(byId("privacy").dataset.action, wanted, byId("not-chosen"));
  if (!answer) return;
  byId("chosen").textContent = answer.said;
  replace("unrecorded", answer.html);
}

onTap("[data-do]", ({ dataset }) => {
  if (!dataset.player && !byId("name").reportValidity()) return;
  const [wanted, question] = [{ name: dataset.player ?? byId("name").value, do: dataset.do }, byId(dataset.do)];
  if (!question) return choose(wanted);
  question.querySelector("[data-name]").textContent = wanted.name;
  question.querySelector(".danger").onclick = () => choose(wanted);
  question.showModal();
});
