import { onTap } from "./page.js";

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

new MutationObserver(showOwnSeat).observe(document.body, { childList: true, subtree: true });
showOwnSeat();
