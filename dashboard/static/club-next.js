// Starts a tournament's match at this table. From another page, it then goes to the table's.
import { byId, onTap, post } from "./page.js";

onTap("[data-start][data-match]", async ({ dataset }) => {
  const started = await post(dataset.start, { match: dataset.match });
  if (started && !document.body.dataset.playing) location.assign(byId("bar").querySelector(".brand").href);
});
