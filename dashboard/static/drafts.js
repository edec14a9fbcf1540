// What someone has opened or begun to fill in stays so when its part of the page is drawn again.
const KEPT = "details, input, select";

function keyOf(element) {
  const form = element.closest("form") ?? element.querySelector("form");
  const own = element.matches("details") ? element.querySelector("summary").textContent : element.name;
  return JSON.stringify([element.id, form?.dataset.move, own, element.matches("[type=radio], [type=checkbox]") && element.value]);
}

/** Gives a function that puts the drafts in `part` back. */
export function draftsIn(part) {
  const drafts = new Map([...part.querySelectorAll("[data-touched]")].map((each) => [keyOf(each), each]));
  return () => {
    for (const drawn of drafts.size ? part.querySelectorAll(KEPT) : []) {
      const old = drafts.get(keyOf(drawn));
      if (!old) continue;
      drawn.dataset.touched = "";
      for (const state of ["open", "checked", "value"]) if (state in old) drawn[state] = old[state];
    }
  };
}

document.addEventListener("input", ({ target }) => (target.dataset.touched = ""));
document.addEventListener("click", ({ target }) => {
  const around = target.closest("details") ?? target.closest("form");
  if (target.closest("summary")) around.dataset.touched = "";
  // What has been sent is no draft.
  if (around && target.closest("button")) for (const each of [around, ...around.querySelectorAll(KEPT)]) delete each.dataset.touched;
});
