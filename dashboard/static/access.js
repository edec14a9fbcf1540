import { byId, keepFresh, onTap, pause, post } from "./page.js";

const ASK_EVERY_MS = 1000;

const fields = (form) => Object.fromEntries(new FormData(form));
const dated = (body) => ({ ...body, now_ms: Date.now() }); // A Pi has no clock of its own.

function onSubmit(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

function pair(form) {
  const onward = () => location.replace(form.dataset.onward);
  form.elements.code.value = location.hash.slice(1);
  onSubmit(form, async () => (await post(form.action, dated(fields(form)))) && onward());
  if ("atOnce" in form.dataset) form.requestSubmit();
  byId("pair-by-buttons").onclick = async ({ target }) => {
    target.disabled = true;
    for (let answer; (answer = await post(form.dataset.buttons, dated({ name: fields(form).name }))); await pause(ASK_EVERY_MS)) {
      if (answer.state === "let in") return onward();
      for (const said of form.querySelectorAll("[data-state]")) said.hidden = said.dataset.state !== answer.state;
    }
    target.disabled = false;
  };
}

function manage(lists) {
  onSubmit(byId("script"), async () => {
    const made = await post(byId("script").action, fields(byId("script")));
    byId("made").hidden = !made;
    byId("made").querySelector("input").value = made?.token ?? "";
  });
  onTap("[data-revoke]", ({ dataset }) => {
    byId("revoked").textContent = dataset.name;
    onSubmit(byId("revoke").querySelector("form"), async () => {
      byId("revoke").close();
      if (await post(dataset.revoke, {})) location.reload();
    });
    byId("revoke").showModal();
  });
  keepFresh(lists, "lists");
}

if (byId("pair")) pair(byId("pair"));
if (byId("lists")) manage(byId("lists"));
