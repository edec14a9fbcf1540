// Starring and deleting a game, on the archive page and on the game's own.
import { byId, onTap, post } from "./page.js";

onTap("[data-star]", async (button) => {
  const starred = button.getAttribute("aria-pressed") !== "true";
  if (await post(button.dataset.star, { starred })) button.setAttribute("aria-pressed", starred);
});

onTap("[data-delete]", ({ dataset }) => {
  const dialog = byId("delete");
  byId("doomed").textContent = dataset.name;
  dialog.querySelector(".danger").onclick = async () => {
    if (await post(dataset.delete, {})) location.replace(dataset.next);
  };
  dialog.showModal();
});
