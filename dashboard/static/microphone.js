// Turning the microphone on or off, and the tap that gives away a race with no call.
import { api, onTap, pause, post } from "./page.js";

const OPENS_WITHIN_MS = 900;

onTap("[data-listen]", async ({ dataset }) => {
  if (!(await post(api("microphone"), { on: dataset.listen === "true" }))) return;
  await pause(OPENS_WITHIN_MS);
  location.reload();
});
onTap("[data-award]", ({ dataset }) => post(api("moves"), JSON.parse(dataset.award)));
