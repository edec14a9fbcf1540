// The set-up's list of cameras. It asks for nothing while it is out of sight, so that those not in use are let go.
import { byId, get, onTap, pause, post, replace } from "./page.js";

const LIST_EVERY_MS = 1000;
const PICTURES_EVERY_MS = 200;

const inSight = () => !document.hidden && byId("cameras").offsetParent !== null;

async function keepListing(list) {
  const unseen = document.createElement("p"); // The next try will do.
  for (let shown; ; await pause(inSight() ? LIST_EVERY_MS : PICTURES_EVERY_MS)) {
    const answer = inSight() && (await get(list.dataset.from, unseen));
    if (answer && answer.html !== shown) replace(list.id, (shown = answer.html));
  }
}

async function keepShowing(list) {
  for (; ; await pause(PICTURES_EVERY_MS)) {
    for (const picture of inSight() ? list.querySelectorAll("[data-src]") : []) {
      picture.src = `${picture.dataset.src}?${Date.now()}`;
      picture.parentElement.classList.toggle("blank", !(await picture.decode().then(() => true, () => false)));
    }
  }
}

export function offerCameras() {
  const [list, form] = [byId("cameras"), byId("address")];
  onTap("[data-camera]", ({ dataset }) => post(list.dataset.from, { camera: dataset.camera }));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    if (await post(form.action, { address: form.elements.address.value }, form.querySelector(".refusal"))) form.reset();
    button.disabled = false;
  };
  keepListing(list);
  keepShowing(list);
}
