import "./microphone.js";
import { api, byId, get, post } from "./page.js";

const [form, saved] = [byId("house-rules"), byId("saved")];

const isChanged = (input) => (input.type === "number" ? input.value !== input.defaultValue : !input.defaultChecked);
const valueOf = (input) => (input.type === "number" ? input.valueAsNumber : JSON.parse(input.value));

function show(rules) {
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "number") input.defaultValue = rules[input.name];
    else input.defaultChecked = valueOf(input) === rules[input.name];
  }
  form.reset();
}

form?.addEventListener("input", () => (saved.textContent = ""));
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const changed = [...form.querySelectorAll("[type=number], :checked")].filter(isChanged);
  const changes = Object.fromEntries(changed.map((input) => [input.name, valueOf(input)]));
  const rules = await post(api("rules"), changes, undefined, { method: "PATCH" });
  if (!rules) return;
  show(rules);
  saved.textContent = saved.dataset.saved;
  const onward = event.submitter?.dataset.onward;
  const table = onward && (await get(api("table")));
  if (!table) return;
  const seated = Object.fromEntries((table.players ?? []).map(({ seat, name }) => [seat, name]));
  const game = table.players ? table.playing : "stress";
  if (await post(api("games"), { game, north: "north", south: "south", ...seated })) location.assign(onward);
});
