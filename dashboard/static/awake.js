// Keeps the screen on. Over plain HTTP there is no Wake Lock API, but no browser sleeps during a video with sound.
// awake.mp4 is four seconds of black and silence.
const video = document.getElementById("awake");
let lock;

// Safari does not count a video that has `loop`.
video.ontimeupdate = () => {
  if (video.currentTime > 2) video.currentTime = 0;
};
video.onended = () => video.play();

/** Call it in a tap. It rejects if the browser wants another. */
export async function keepAwake() {
  if (navigator.wakeLock) lock = await navigator.wakeLock.request("screen").catch(() => null);
  if (lock) return;
  if (!video.src || video.error) video.src = video.dataset.src;
  await video.play();
}

export function letSleep() {
  lock?.release();
  video.pause();
}
