import { follow } from "./following.js";
import { byId } from "./page.js";

/** Another tournament, or another role, is another page. */
export function followTheClub() {
  const { events, tournament, role } = byId("club").dataset;
  document.body.dataset.heard = ""; // These pages tell of no rulings.
  follow(events, (event) => (event.tournament !== tournament || event.role !== role) && location.reload());
}
