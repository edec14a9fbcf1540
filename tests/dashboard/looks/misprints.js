// Gives each word on the page that is broken across lines, cut off, out of its box or printed over another.
() => {
  const SLACK = 1.5;
  const scrolls = !document.querySelector("#top.unseen") || (innerWidth < innerHeight && document.querySelector("#invitation"));
  const root = document.querySelector("dialog[open]") ?? document.body;
  const found = new Set();
  const printed = [];

  const around = (element) => (element ? [element, ...around(element === root ? null : element.parentElement)] : []);
  const sticksOut = (word, box, ...sides) =>
    sides.some((side) => (["left", "top"].includes(side) ? box[side] - word[side] : word[side] - box[side]) > SLACK);

  // A line's box is taller than its letters.
  function inked({ left, right, top, bottom, height }) {
    return { left, right, top: top + 0.2 * height, bottom: bottom - 0.2 * height };
  }

  /** False for a word that has been scrolled out of sight. */
  function place(text, word, holders) {
    const all = ["left", "right", "top", "bottom"];
    for (const { element, style } of holders) {
      const box = element.getBoundingClientRect();
      if (style.overflowY === "auto" && (scrolls || element.closest("dialog, #banners"))) {
        if (sticksOut(word, box, ...all)) return false;
      } else if (style.overflowY !== "visible" || (style.backgroundColor !== "rgba(0, 0, 0, 0)" && element !== document.body)) {
        if (sticksOut(word, box, ...all)) found.add(`cut off: ${text}`);
      }
    }
    const screen = { left: 0, right: innerWidth, top: 0, bottom: innerHeight };
    if (sticksOut(word, screen, ...(scrolls ? ["left", "right"] : all))) found.add(`off the screen: ${text}`);
    return true;
  }

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (!node.data.trim() || !node.parentElement.checkVisibility({ visibilityProperty: true })) continue;
    const holders = around(node.parentElement).map((element) => ({ element, style: getComputedStyle(element) }));
    if (holders.some(({ style }) => style.clipPath !== "none")) continue; // For screen readers.
    const floats = holders.find(({ style }) => style.position === "sticky")?.element;
    for (const { 0: text, index } of node.data.matchAll(/[^\s/–-]+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const pieces = [...range.getClientRects()].filter(({ width }) => width).map(inked);
      if (pieces.some(({ top }) => Math.abs(top - pieces[0].top) > 4)) found.add(`broken: ${text}`);
      for (const word of pieces) if (place(text, word, holders)) printed.push({ text, node, floats, ...word });
    }
  }
  printed.forEach((one, at) => {
    for (const other of printed.slice(0, at)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      const together = one.node !== other.node && one.floats === other.floats;
      if (together && across > SLACK && down > SLACK) found.add(`${one.text} over ${other.text}`);
    }
  });
  return [...found];
}
