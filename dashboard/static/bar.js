// The menu opens without a script. This only closes it the ways that people expect.
const menu = document.getElementById("places");
const fullScreen = document.getElementById("full-screen");

document.addEventListener("click", ({ target }) => {
  if (menu && !menu.contains(target)) menu.open = false;
});
menu?.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

if (fullScreen && document.fullscreenEnabled) {
  fullScreen.hidden = false;
  fullScreen.onclick = () => {
    menu.open = false;
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  };
}
