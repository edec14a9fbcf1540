import "./evidence.js";
import { byId, follow, onTap, post, showPictures } from "./page.js";

const SEAT_OF_KEY = { a: "north", l: "south" };

const newGame = byId("new-game");
newGame.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  if (await post("games", Object.fromEntries(new FormData(event.target)), byId("problem"))) newGame.close();
};

onTap("[data-open=new-game]", () => {
  // The players may have swapped sides since the page was loaded.
  for (const input of newGame.querySelectorAll("input")) {
    input.value = document.querySelector(`.player.${input.name} h2`).textContent;
  }
});
onTap("[data-control]", ({ dataset }) => post("controls", { do: dataset.control }));
onTap("[data-seat]", ({ dataset }) => post("replies", { seat: dataset.seat, out_of_cards: dataset.out === "true" }));

document.onkeydown = (event) => {
  const seat = SEAT_OF_KEY[event.key?.toLowerCase()];
  // Play goes on while somebody looks at the evidence.
  const asking = document.querySelector("dialog[open]:not(#evidence)");
  const meantOtherwise = event.repeat || event.ctrlKey || event.metaKey || asking;
  if (seat && byId("keys") && !meantOtherwise) {
    post("keys", { seat, pressed_ms: event.timeStamp, sent_ms: Math.max(performance.now(), event.timeStamp) });
  }
};

follow("events");
showPictures();
