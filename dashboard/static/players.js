import { byId, post } from "./page.js";

const form = byId("rename").querySelector("form");

async function rename(wanted) {
  const answer = await post(form.action, wanted, byId("not-renamed"));
  if (!answer) return;
  if (answer.renamed) return location.replace(answer.page);
  byId("merge-question").textContent = answer.question;
  byId("merge").querySelector(".danger").onclick = () => rename({ ...wanted, merge_with: answer.merge_with });
  byId("merge").showModal();
}

form.onsubmit = (event) => {
  event.preventDefault();
  rename({ name: byId("new-name").value });
};
