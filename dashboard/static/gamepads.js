// A browser has no event for a gamepad's button, so they are polled while one is plugged in.
const POLL_MS = 4;
const BROWSERS_POLL_MS = 17;
const SLOWEST_MS = 500;

/** A pad goes by its make and a number, which it keeps while another of that make comes and goes. */
export function watchGamepads({ pressed, plugged }) {
  const pads = new Map();
  let timer, polledAt;

  function poll() {
    const now = performance.now();
    for (const pad of navigator.getGamepads()) {
      const known = pad && pads.get(pad.index);
      if (!known) continue;
      const down = pad.buttons.map((button) => button.pressed);
      // The stamp is that of the pad's last change, which is all the vaguer if this page has been busy.
      const stamp = Math.min(Math.max(pad.timestamp, polledAt - BROWSERS_POLL_MS, now - SLOWEST_MS, 0), now);
      const resolution = Math.min(Math.ceil(now - polledAt + BROWSERS_POLL_MS), SLOWEST_MS);
      down.forEach((isDown, n) => isDown && !known.down[n] && pressed(known.name, String(n), stamp, resolution));
      known.down = down;
    }
    polledAt = now;
  }

  function connect(pad) {
    if (pads.has(pad.index)) return;
    const taken = [...pads.values()].map(({ name }) => name);
    const make = pad.id.slice(0, 200);
    let name = make;
    for (let number = 2; taken.includes(name); number++) name = `${make} (${number})`;
    pads.set(pad.index, { name, down: [] }); // A browser shows a pad at its first press, which is to count.
    if (!timer) [timer, polledAt] = [setInterval(poll, POLL_MS), performance.now()];
    plugged(name, true);
  }

  addEventListener("gamepadconnected", ({ gamepad }) => connect(gamepad));
  addEventListener("gamepaddisconnected", ({ gamepad }) => {
    const known = pads.get(gamepad.index);
    pads.delete(gamepad.index);
    if (!pads.size) timer = clearInterval(timer);
    if (known) plugged(known.name, false);
  });
  for (const pad of navigator.getGamepads?.() ?? []) if (pad) connect(pad);
}
