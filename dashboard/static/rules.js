import { api, byId, get, post } from "./page.js";

const [form, saved] = [byId("house-rules"), byId("saved")];

form?.addEventListener("input", () => (saved.textContent = ""));
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const chosen = [...form.querySelectorAll("[type=number], :checked")];
  const rules = chosen.map((input) => [input.name, input.type === "number" ? input.valueAsNumber : JSON.parse(input.value)]);
  if (!(await post(api("rules"), Object.fromEntries(rules)))) return;
  saved.textContent = saved.dataset.saved;
  const onward = event.submitter?.dataset.onward;
  const table = onward && (await get(api("table")));
  if (!table) return;
  const seated = Object.fromEntries((table.players ?? []).map(({ seat, name }) => [seat, name]));
  const game = table.players ? table.playing : "stress";
  if (await post(api("games"), { game, north: "north", south: "south", ...seated })) location.assign(onward);
});
