// A game's clock, which the video follows wherever there is any.

const ROUNDING_S = 0.001; // Links give a moment to the millisecond.
const LAST_FRAME_S = 0.2;
const STEP_WITHOUT_VIDEO_S = 0.1;

/** The index of the last of these items, which are in order, whose time is not after `t`; or -1. */
export function lastBy(t, items, timeOf = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= t + ROUNDING_S) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class Player {
  now = 0;
  playing = false;
  segment;
  #video;
  #moved;
  #film = { segments: [], begins: 0, ends: 0 };
  #speed = 1;
  #request;

  /** `moved` is called whenever the clock has moved, started or stopped. */
  constructor(video, moved) {
    [this.#video, this.#moved] = [video, moved];
    // Safari forgets a position that it was given before this.
    video.onloadedmetadata = () => this.seek(this.now);
    video.onerror = moved;
    document.addEventListener("visibilitychange", () => document.hidden && this.pause());
  }

  load(film, t) {
    this.#film = film;
    this.seek(t);
  }

  set speed(speed) {
    this.#speed = this.#video.defaultPlaybackRate = this.#video.playbackRate = speed;
  }

  get broken() {
    return Boolean(this.segment && this.#video.error);
  }

  #segmentAt(t) {
    return this.#film.segments.findLast(
      (segment) => lastBy(t - segment.t, segment.frames_s) >= 0 && t - segment.t < segment.frames_s.at(-1) + LAST_FRAME_S,
    );
  }

  #frame() {
    return lastBy(this.now - this.segment.t, this.segment.frames_s);
  }

  seek(t) {
    const video = this.#video;
    this.now = Math.min(Math.max(t, this.#film.begins), this.#film.ends);
    this.segment = this.#segmentAt(this.now);
    if (this.segment) {
      if (video.getAttribute("src") !== this.segment.path) video.src = this.segment.path;
      // At a frame's very start a browser may round down to the one before, and late in a long one skip to the next.
      video.currentTime = this.segment.frames_s[this.#frame()] + ROUNDING_S;
    }
    if (this.segment && this.playing) video.play().catch(() => {}); // It is refused if a pause comes first.
    else video.pause();
    this.#moved();
  }

  /** One frame back or on, by -1 or 1. */
  step(by) {
    this.pause();
    const seconds = this.segment?.frames_s[this.#frame() + by];
    if (seconds !== undefined) return this.seek(this.segment.t + seconds);
    const leaving = this.segment && by > 0 ? LAST_FRAME_S + ROUNDING_S : STEP_WITHOUT_VIDEO_S;
    this.seek(this.now + by * leaving);
  }

  play() {
    this.playing = true;
    this.seek(this.now < this.#film.ends ? this.now : this.#film.begins);
    this.#run(performance.now());
  }

  pause() {
    if (!this.playing) return;
    this.playing = false;
    cancelAnimationFrame(this.#request);
    this.seek(this.segment ? this.segment.t + this.segment.frames_s[this.#frame()] : this.now);
  }

  #run(lastMs) {
    this.#request = requestAnimationFrame(() => {
      const [video, ms] = [this.#video, performance.now()];
      if (this.segment && !video.ended && !video.error) {
        if (video.readyState && !video.seeking) this.now = Math.max(this.now, this.segment.t + video.currentTime);
      } else {
        this.now += ((ms - lastMs) / 1000) * this.#speed;
      }
      this.playing = this.now < this.#film.ends;
      if (!this.playing || this.#segmentAt(this.now) !== this.segment) this.seek(this.now);
      else this.#moved();
      if (this.playing) this.#run(ms);
    });
  }
}
