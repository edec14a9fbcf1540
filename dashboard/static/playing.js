// What a player can ask of the table, on the live page and the table view.
import { api, byId, onTap, post } from "./page.js";

const newGame = byId("new-game");
newGame?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await post(api("games"), Object.fromEntries(new FormData(event.target)), byId("problem"))) newGame.close();
});

onTap("[data-open=new-game]", () => {
  // The players may have swapped sides since the page was loaded.
  for (const input of newGame.querySelectorAll("input")) {
    input.value = document.querySelector(`.player.${input.name} h2`).textContent;
  }
});
onTap("[data-control]", ({ dataset }) => post(api("controls"), { do: dataset.control }));
onTap("[data-seat]", ({ dataset }) => post(api("replies"), { seat: dataset.seat, out_of_cards: dataset.out === "true" }));
