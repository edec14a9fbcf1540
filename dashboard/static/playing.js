// What a player can ask of the table, on the live page and the table view.
import { fieldsOf } from "./forms.js";
import "./microphone.js";
import { api, byId, get, onTap, post } from "./page.js";

const newGame = byId("new-game");
newGame?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await post(api("games"), fieldsOf(event.target), byId("problem"))) newGame.close();
});
newGame?.addEventListener("change", ({ target }) => target.name === "game" && offer(target));

function offer(choice) {
  byId("start").replaceChildren(newGame.querySelector(`[data-game="${choice.value}"]`).content.cloneNode(true));
  choice.focus();
}

onTap("[data-new-game]", async () => {
  byId("starts").replaceChildren();
  newGame.showModal();
  // The players may have changed since the page was loaded.
  const answer = await get(newGame.dataset.from, byId("problem"));
  if (!answer) return;
  byId("starts").innerHTML = answer.html;
  offer(newGame.querySelector("[name=game]:checked"));
});
onTap("[data-control]", (button) =>
  post(api("controls"), { do: button.dataset.control }, undefined, { seen: button.closest("dialog")?.dataset.seen }),
);
onTap("[data-out]", ({ dataset }) => post(api("replies"), { seat: dataset.seat, out_of_cards: dataset.out === "true" }));
onTap("[data-enter]", ({ dataset }) => post(api("moves"), JSON.parse(dataset.enter)));
