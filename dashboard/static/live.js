import { byId, follow, post, showPictures } from "./page.js";

const SEAT_OF_KEY = { a: "north", l: "south" };

const newGame = byId("new-game");
newGame.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  if (await post("games", Object.fromEntries(new FormData(event.target)), byId("problem"))) newGame.close();
};

document.onclick = ({ target }) => {
  const { open, close, control, seat, out } = target.dataset;
  if (close !== undefined) target.closest("dialog").close();
  if (open === "new-game") {
    // The players may have swapped sides since the page was loaded.
    for (const input of newGame.querySelectorAll("input")) {
      input.value = document.querySelector(`.player.${input.name} h2`).textContent;
    }
  }
  if (open) byId(open).showModal();
  if (control) post("controls", { do: control });
  if (seat) post("replies", { seat, out_of_cards: out === "true" });
};

document.onkeydown = (event) => {
  const seat = SEAT_OF_KEY[event.key?.toLowerCase()];
  const meantOtherwise = event.repeat || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]");
  if (seat && byId("keys") && !meantOtherwise) {
    post("keys", { seat, pressed_ms: event.timeStamp, sent_ms: Math.max(performance.now(), event.timeStamp) });
  }
};

follow("events");
showPictures();
