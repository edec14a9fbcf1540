// What a player can ask of the table, on the live page and the table view.
import { fieldsOf } from "./forms.js";
import { api, byId, get, onTap, post } from "./page.js";

const newGame = byId("new-game");
newGame?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await post(api("games"), fieldsOf(event.target), byId("problem"))) newGame.close();
});
newGame?.addEventListener("change", ({ target }) => {
  if (target.name !== "game") return;
  for (const fields of newGame.querySelectorAll("[data-game]")) {
    fields.hidden = fields.disabled = fields.dataset.game !== target.value;
  }
});

onTap("[data-new-game]", async () => {
  byId("starts").replaceChildren();
  newGame.showModal();
  // The players may have changed since the page was loaded.
  byId("starts").innerHTML = (await get(newGame.dataset.from, byId("problem")))?.html ?? "";
  newGame.querySelector(":checked")?.focus();
});
onTap("[data-control]", ({ dataset }) => post(api("controls"), { do: dataset.control }));
onTap("[data-out]", ({ dataset }) => post(api("replies"), { seat: dataset.seat, out_of_cards: dataset.out === "true" }));
