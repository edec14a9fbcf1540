import { byId, onTap } from "./page.js";

const KEY = "cardref-bridge-seat";

let ownSeat = "";
try {
  ownSeat = localStorage.getItem(KEY) ?? "";
} catch {
  // A browser may forbid storage. The seat then lasts as long as the page.
}

/** A device with a seat of its own can call only in that seat's turn. */
function showOwnSeat() {
  for (const button of document.querySelectorAll("[data-own-seat]")) {
    button.setAttribute("aria-pressed", button.dataset.ownSeat === ownSeat);
  }
  for (const box of document.querySelectorAll("[data-turn]")) {
    box.disabled = Boolean(ownSeat) && box.dataset.turn !== ownSeat;
  }
}

onTap("[data-own-seat]", (button) => {
  ownSeat = button.dataset.ownSeat;
  showOwnSeat();
  try {
    localStorage.setItem(KEY, ownSeat);
  } catch {
    // As above.
  }
});

// Each card played redraws the actions. A form that someone has opened or begun stays as they left it.
const DRAWER = ".bridge-actions details";
const touched = new Map();

function keepDrawers() {
  for (const [id, old] of touched) {
    const drawn = byId(id);
    if (!drawn) touched.delete(id);
    if (!drawn || drawn === old) continue;
    drawn.open = old.open;
    for (const input of old.querySelectorAll("input")) {
      if (input.checked !== input.defaultChecked) drawn.querySelector(`[value="${input.value}"]`).checked = input.checked;
    }
    touched.set(id, drawn);
  }
}

document.addEventListener("click", ({ target }) => {
  const drawer = target.closest(DRAWER);
  if (drawer && target.closest("button")) touched.delete(drawer.id);
  else if (drawer) touched.set(drawer.id, drawer);
});

new MutationObserver(() => {
  showOwnSeat();
  keepDrawers();
}).observe(document.body, { childList: true, subtree: true });
showOwnSeat();
