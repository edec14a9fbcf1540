// The buttons and forms of Tecken, bridge and the like. Each holds its move, and an element around it says where that goes.
import { correct } from "./evidence.js";
import { fieldsOf } from "./forms.js";
import { onTap } from "./page.js";

const send = (from, move) => correct(from.closest("[data-moves]").dataset.moves, move);

onTap("button[data-move]", (button) => send(button, JSON.parse(button.dataset.move)));
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.move) return;
  event.preventDefault();
  send(form, fieldsOf(form, event.submitter, JSON.parse(form.dataset.move)));
});
