// Sends a video's pictures with their capture times. It skips a picture sooner than let it wait.
const LONG_SIDE_PX = 1280;
const MOST_UNDER_WAY = 3;
const GIVE_UP_MS = 3000;
const SPARING_MS = 300; // Between pictures that nobody referees.
const SLEPT_MS = 500;
const TURNING_MS = 1500; // Long enough for the referee to count the camera as lost.

const screenAngle = () => screen.orientation?.angle ?? 0;
export const madeUpName = () => crypto.randomUUID();

/** Tells `answered` each response and its JSON, or nothing if none came. */
export function sendPictures(video, address, sender, answered) {
  const encoder = new Worker(new URL("camera-encoder.js", import.meta.url));
  const headers = { "Content-Type": "image/jpeg", "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
  const canvas = new OffscreenCanvas(1, 1);
  let [underWay, notBefore, behindTheDate, clock, stopped] = [0, 0, Infinity, "", false];
  let [angle, width] = [screenAngle(), video.videoWidth];

  /** A sleep stops the page's clock, but not the date. The referee must then measure it afresh. */
  function clockName() {
    const behind = Date.now() - performance.now();
    if (Math.abs(behind - behindTheDate) > SLEPT_MS) [behindTheDate, clock] = [behind, madeUpName()];
    return clock;
  }

  /** A phone that lies flat turns its picture at a nudge, which would move North's seat. This turns it back. */
  function draw() {
    const { videoWidth: wide, videoHeight: high } = video;
    const tallWhenUpright = high > wide === (angle % 180 === 0);
    const scale = Math.min(1, LONG_SIDE_PX / Math.max(wide, high));
    const [long, short] = [Math.max(wide, high), Math.min(wide, high)].map((side) => 2 * Math.round((side * scale) / 2));
    if (canvas.width !== long || canvas.height !== short) [canvas.width, canvas.height] = [long, short];
    const pen = canvas.getContext("2d", { alpha: false });
    pen.setTransform(scale, 0, 0, scale, long / 2, short / 2);
    pen.rotate(((angle - (tallWhenUpright ? 90 : 0)) * Math.PI) / 180);
    pen.drawImage(video, -wide / 2, -high / 2);
    return canvas.transferToImageBitmap();
  }

  function take(_, { captureTime }) {
    if (stopped) return;
    video.requestVideoFrameCallback(take);
    const now = performance.now();
    // The screen and the picture do not turn at the same moment.
    if (screenAngle() !== angle || video.videoWidth !== width) {
      [angle, width, notBefore] = [screenAngle(), video.videoWidth, now + TURNING_MS];
    }
    const interrupted = document.hidden || video.srcObject?.getVideoTracks()[0].muted;
    if (interrupted || underWay >= MOST_UNDER_WAY || now < notBefore || !video.videoWidth) return;
    // Not every browser tells when the picture was taken, or tells it on this clock.
    const captured = captureTime <= now && now - captureTime < GIVE_UP_MS ? captureTime : now;
    const bitmap = draw();
    underWay++;
    encoder.postMessage({ bitmap, stamps: { clock: clockName(), captured_ms: captured } }, [bitmap]);
  }

  async function send(jpeg, stamps) {
    const told = new URLSearchParams({ ...stamps, sender, sent_ms: performance.now() });
    const request = { method: "POST", headers, body: jpeg, signal: AbortSignal.timeout(GIVE_UP_MS) };
    const response = await fetch(`${address}?${told}`, request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (!answer?.chosen) notBefore = Math.max(notBefore, performance.now() + SPARING_MS);
    if (!stopped) answered(answer && response, answer);
  }

  encoder.onmessage = async ({ data: { jpeg, stamps } }) => {
    const fresh = stamps.clock === clockName() && performance.now() - stamps.captured_ms < GIVE_UP_MS;
    if (jpeg && fresh) await send(jpeg, stamps);
    underWay--;
  };
  video.requestVideoFrameCallback(take);

  return function stop() {
    stopped = true;
    encoder.terminate();
  };
}
