import { byId, post, postFiles } from "./page.js";

const [photo, form] = [byId("photo"), byId("cards")];

let latest; // Answers may overtake each other.

async function show(asking) {
  latest = asking;
  const answer = await asking;
  if (!answer || latest !== asking) return;
  byId("count").innerHTML = answer.html;
  for (const box of form.elements.cards) box.checked = answer.cards.includes(box.value);
  history.replaceState({ cards: answer.cards }, ""); // For Back and Reload, but not for whoever opens the page next.
}

photo.onchange = async () => {
  const [file] = photo.files;
  if (!file) return;
  // A browser shows no refusal of what it has not finished sending.
  if (file.size > photo.dataset.mostBytes) {
    Object.assign(byId("refusal"), { textContent: photo.dataset.tooLarge, hidden: false });
  } else {
    byId("reading").hidden = false;
    await show(postFiles(photo.dataset.to, [file], () => {}));
    byId("reading").hidden = true;
  }
  photo.value = "";
};

form.onchange = () => show(post(form.action, { cards: new FormData(form).getAll("cards") }));
if (photo.files.length) photo.onchange(); // It was chosen before this script had loaded.
else if (history.state?.cards) show(post(form.action, { cards: history.state.cards }));
