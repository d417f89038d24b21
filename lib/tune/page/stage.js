// The picture, and what the pointer and the arrow keys do on it.
import { byId, paint, update } from "./dom.js";

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Stage {
  /** The middle of what is shown at 100%, in shares of the picture. Null for the whole picture. */
  centre = null;
  /** How much of the width the original takes. Null for no wipe. */
  wipe = null;
  /** The field that a click sets, or null. */
  tool = null;
  #aim = [0.5, 0.5];
  #shown = null;

  /** `onMove` hears that another picture is needed, and `onClick` gets a field and a place. */
  constructor(onMove, onClick) {
    Object.assign(this, { onMove, onClick, element: byId("stage"), pictures: byId("pictures") });
    new ResizeObserver(onMove).observe(this.element);
    this.element.onpointerdown = event => this.#press(event);
    this.element.onkeydown = event => this.#key(event);
  }

  get room() {
    const { clientWidth, clientHeight } = this.element;
    return [clientWidth, clientHeight].map(side => clamp(Math.floor(side * devicePixelRatio), 1, 8192));
  }

  show(answer) {
    this.#shown = answer;
    paint(byId("picture"), answer.picture);
    const room = this.room;
    const fills = Math.min(...answer.size.map((side, axis) => room[axis] / side));
    // A sprite is enlarged a whole number of times, which keeps its pixels square.
    const times = this.centre ? 1 : fills >= 3 ? Math.floor(fills) : Math.max(fills, 1);
    const [width, height] = answer.size.map(side => `${(side * times) / devicePixelRatio}px`);
    update(this.pictures.style, { width, height, imageRendering: Number.isInteger(times) ? "pixelated" : "auto" });
  }

  showOriginal(answer) {
    paint(byId("original"), answer.picture);
  }

  redraw() {
    const percent = share => `${100 * share}%`;
    const wipes = this.wipe !== null;
    for (const id of ["original", "divider"]) update(byId(id), { hidden: !wipes });
    update(byId("original").style, { clipPath: `inset(0 ${percent(1 - this.wipe)} 0 0)` });
    update(byId("divider").style, { left: percent(this.wipe) });
    update(byId("pointer"), { hidden: !this.tool });
    update(byId("pointer").style, { left: percent(this.#aim[0]), top: percent(this.#aim[1]) });
    update(this.element, { className: (this.tool && "aims") || (this.centre && "pans") || (wipes && "wipes") || "" });
  }

  #shareAt({ clientX, clientY }) {
    const { left, top, width, height } = this.pictures.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map(share => clamp(share, 0, 1));
  }

  #click(excludes) {
    const { whole, window } = this.#shown;
    const at = this.#aim.map((share, axis) => window[axis] + Math.min(Math.floor(share * window[axis + 2]), window[axis + 2] - 1));
    this.onClick(excludes && this.tool === "crypto" ? "exclude" : this.tool, { at, whole });
  }

  /** By so many pixels of the picture, as far as its edges allow. */
  #pan(by) {
    const { whole, window } = this.#shown;
    this.centre = this.centre.map((share, axis) => {
      const half = window[axis + 2] / whole[axis] / 2;
      return clamp(share + by[axis] / whole[axis], half, 1 - half);
    });
    this.onMove();
  }

  #press(event) {
    if (!this.#shown || event.button !== 0) return;
    const share = this.#shareAt(event);
    if (this.tool) {
      this.#aim = share;
      this.redraw();
      return this.#click(event.shiftKey);
    }
    const wipes = this.wipe !== null && (!this.centre || Math.abs(share[0] - this.wipe) < 0.02);
    let last = event;
    const drag = next => {
      if (wipes) this.wipe = this.#shareAt(next)[0];
      else if (this.centre) this.#pan([last.clientX - next.clientX, last.clientY - next.clientY].map(by => by * devicePixelRatio));
      last = next;
      this.redraw();
    };
    drag(event);
    this.element.setPointerCapture(event.pointerId);
    this.element.onpointermove = drag;
    this.element.onlostpointercapture = () => (this.element.onpointermove = null);
  }

  #key(event) {
    if (!this.#shown) return;
    if (event.key === "Enter" && this.tool) return this.#click(event.shiftKey);
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    if (this.tool) this.#aim = this.#aim.map((share, axis) => clamp(share + way[axis] * (event.shiftKey ? 0.002 : 0.02), 0, 1));
    else if (this.wipe !== null && (event.shiftKey || !this.centre)) this.wipe = clamp(this.wipe + way[0] * 0.05, 0, 1);
    else if (this.centre) this.#pan(way.map(sign => 100 * sign));
    this.redraw();
  }
}
