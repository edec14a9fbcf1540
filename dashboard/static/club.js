import { followTheClub } from "./club-following.js";
import "./club-next.js";
import { fieldsOf } from "./forms.js";
import { api, byId, onTap, post } from "./page.js";

const refusalIn = (form) => form?.querySelector(".refusal");

function onSubmit(selector, act) {
  document.addEventListener("submit", (event) => {
    if (!event.target.matches(selector)) return;
    event.preventDefault();
    act(event.target, event.submitter);
  });
}

function open(dialog, about) {
  dialog.about = about;
  refusalIn(dialog).hidden = true;
  dialog.showModal();
  return dialog.querySelector("form");
}

async function change(wanted, form) {
  const answer = await post(byId("club").dataset.changes, wanted, refusalIn(form));
  if (!answer) return;
  form?.closest("dialog").close();
  form?.reset();
  if (answer.changed) return;
  const items = answer.matches.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  open(byId("unseat"), { ...wanted, unseat: answer.unseat }).querySelector("ul").replaceChildren(...items);
}

onTap("[data-change]", ({ dataset }) => change(JSON.parse(dataset.change)));
onSubmit("[data-do]", (form) => change({ do: form.dataset.do, ...fieldsOf(form) }, form));
onSubmit("#unseat form", (form) => change(byId("unseat").about, form));

onTap("[data-result]", ({ dataset }) => {
  const [{ result: match, stage, lost }, names] = [dataset, [dataset.first, dataset.second]];
  const form = open(byId("result"), match);
  const [first, second, again, start] = form.querySelectorAll("button");
  byId("result-title").textContent = `${stage}: ${names.join(" – ")}`;
  [first.textContent, second.textContent] = names;
  [again.hidden, start.hidden, start.dataset.match] = [!lost, !("ready" in dataset), match];
  form.elements.lost.value = lost ?? 0;
});
onSubmit("#result form", (form, { value }) => {
  const games = [Number(byId("result").dataset.gamesToWin), Number(form.elements.lost.value)];
  change({ do: "result", match: byId("result").about, games: { 0: games, 1: [...games].reverse() }[value] }, form);
});

onTap("[data-player]", ({ dataset }) => {
  const { player, name, cards, ms } = dataset;
  const { elements } = open(byId("player"), player);
  [elements.name.value, elements["handicap.cards"].value, elements["handicap.ms"].value] = [name, cards, ms];
  elements.withdrawn.checked = "withdrawn" in dataset;
});
onSubmit("#player form", (form) => {
  const edits = { handicap: {}, ...fieldsOf(form), withdrawn: form.elements.withdrawn.checked };
  change({ do: "player", player: byId("player").about, ...edits }, form);
});

onSubmit("form[data-next]", async (form) => {
  const button = form.querySelector("button");
  button.disabled = true; // Joining can take some seconds, and a second draw would replace the first.
  if (await post(form.action, fieldsOf(form), refusalIn(form))) location.assign(form.dataset.next);
  else button.disabled = false;
});
onTap("[data-club]", async ({ dataset }) => {
  if ((await post(api("club"), JSON.parse(dataset.club))) && dataset.next) location.assign(dataset.next);
});
onTap("[data-discard]", async ({ dataset }) => {
  if (await post(dataset.discard, {}, undefined, { method: "DELETE" })) location.assign(dataset.next);
});
onTap("[data-print]", () => print());

if (byId("club")) followTheClub();
