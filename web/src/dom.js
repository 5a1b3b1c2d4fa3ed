// Building elements. Strings always become text nodes, so nothing from a user's files is ever read as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id @param {boolean} enabled */
export function enable(id, enabled) {
  if (!enabled && document.activeElement === part(id)) focusBoard();
  part(id).toggleAttribute("disabled", !enabled);
}

export function focusBoard() {
  part("board").focus({ preventScroll: true });
}

/** Replaces an element's children. The keyboard's focus stays among them, at the same place unless `place` names another.
 * @param {string} id @param {(Node | string)[]} children @param {number} [place] */
export function refill(id, children, place) {
  const [parent, focused] = [part(id), document.activeElement];
  const controls = () => [...parent.querySelectorAll("button, input")].filter((one) => one instanceof HTMLElement);
  const hasFocus = focused instanceof HTMLElement && parent.contains(focused) && focused.matches(":focus-visible");
  const was = hasFocus ? Math.max(0, controls().indexOf(focused)) : -1;
  parent.replaceChildren(...children);
  if (was < 0) return;
  // While it is empty, the element holds the focus for those to come.
  parent.tabIndex = -1;
  (controls()[place ?? was] ?? controls().at(-1) ?? parent).focus({ preventScroll: true });
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** A canvas that fills its box, sharp at any pixel density, and is drawn at most once a frame. */
export class Surface {
  #requested = false;
  #draw;

  /** @param {string} id @param {(context: CanvasRenderingContext2D) => void} draw */
  constructor(id, draw) {
    this.canvas = /** @type {HTMLCanvasElement} */ (part(id));
    this.#draw = draw;
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    addEventListener("themechange", () => this.redraw());
    // Otherwise Chromium takes a flick for a fling, whatever `touch-action` says, and spends the next tap on ending it.
    this.canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  }

  get width() {
    return this.canvas.clientWidth;
  }

  get height() {
    return this.canvas.clientHeight;
  }

  redraw() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame(() => {
      this.#requested = false;
      const { canvas } = this;
      const [width, height] = [Math.round(this.width * devicePixelRatio), Math.round(this.height * devicePixelRatio)];
      if (!width || !height) return;
      if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
      const context = contextOf(canvas);
      context.reset();
      context.scale(devicePixelRatio, devicePixelRatio);
      this.#draw(context);
    });
  }

  /** @param {MouseEvent} event */
  point(event) {
    const box = this.canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }
}
