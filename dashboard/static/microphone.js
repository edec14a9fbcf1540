// Turning the microphone on or off, and the tap that gives away a race with no call.
import { api, onTap, pause, post, replace } from "./page.js";

const OPENS_WITHIN_MS = 900;

onTap("[data-listen]", async ({ dataset }) => {
  if (!(await post(api("microphone"), { on: dataset.listen === "true" }))) return;
  await pause(OPENS_WITHIN_MS);
  // A reload would lose house rules that have been chosen and not yet saved.
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  for (const id of ["banners", "microphone"]) replace(id, page.getElementById(id).innerHTML);
});
onTap("[data-award]", ({ dataset }) => post(api("moves"), JSON.parse(dataset.award)));
