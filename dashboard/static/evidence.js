// The dialog with a ruling's evidence, and the corrections that are made in it or elsewhere on the page.
import { byId, get, onTap, post } from "./page.js";

const dialog = byId("evidence");
const refusal = () => (dialog.open ? dialog.querySelector(".refusal") : byId("refusal"));
let wanted;
let correcting = false;

export async function showEvidence(path) {
  wanted = path;
  const answer = await get(path, refusal());
  if (!answer || path !== wanted) return;
  byId("exhibit").innerHTML = answer.html;
  dialog.querySelector("h2").textContent = answer.title;
  if (!dialog.open) {
    dialog.showModal();
    history.pushState({ evidence: true }, ""); // So that Back closes it.
  }
  byId("exhibit").focus({ preventScroll: true });
  dialog.scrollTop = 0;
  const slapped = dialog.querySelector(".frames .after");
  if (slapped) slapped.parentElement.scrollLeft = slapped.offsetLeft - slapped.parentElement.clientWidth / 2;
}

export async function correct(path, correction) {
  if (correcting) return;
  correcting = true;
  const answer = await post(path, correction, refusal());
  if (answer && dialog.querySelector("[data-once]")) dialog.close();
  if (answer && dialog.open) await showEvidence(wanted.replace("&fixing=1", ""));
  correcting = false;
  if (answer) document.dispatchEvent(new Event("corrected"));
}

onTap("[data-evidence]", ({ dataset }) => showEvidence(dataset.evidence));
onTap("button[data-correction]", ({ dataset }) => correct(dataset.path, JSON.parse(dataset.correction)));

dialog.onsubmit = (event) => {
  const { path, correction } = event.target.dataset;
  if (!correction) return;
  event.preventDefault();
  const form = new FormData(event.target, event.submitter);
  const { rank, suit, beneath, ...names } = Object.fromEntries(form);
  const cards = [...form.getAll("beneath").filter((each) => each !== suit), suit].map((each) => rank + each);
  correct(path, { ...JSON.parse(correction), ...names, cards });
};

dialog.onclick = ({ target }) => {
  if (target === dialog) dialog.close(); // Its backdrop.
};
dialog.onclose = () => {
  dialog.querySelector(".refusal").hidden = true;
  if (history.state?.evidence && !dialog.open) history.back();
};
addEventListener("popstate", () => history.state?.evidence || dialog.close());
