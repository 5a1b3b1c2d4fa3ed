// Plays the last move statement by statement, on the board and in the script.

/** @import { BoardView } from "./board-view.js" */
/** @import { Edge } from "./graph.js" */
/** @import { ScriptDisplay } from "./script-view.js" */
/** @import { Picture, Step } from "./wire.js" */
import { make, part, refill } from "./dom.js";
import { showVariables } from "./facts.js";
import { worthShowing } from "./motion.js";

/** The milliseconds of a step, and the most for a whole move. */
const [STEP, WHOLE] = [260, 3000];
const MOST_BUTTONS = 40;

export class Cascade {
  #board;
  #script;
  /** @type {Step[]} */
  #steps = [];
  #index = 0;
  /** Changes whenever whatever is playing should stop. */
  #turn = 0;

  /** @param {BoardView} board @param {ScriptDisplay} script */
  constructor(board, script) {
    this.#board = board;
    this.#script = script;
  }

  /** Shows a position at once. @param {Picture} picture */
  rest(picture) {
    this.#turn++;
    this.#load([]);
    this.#show(picture, 160, true);
  }

  /** Offers the steps of a move that is on the board already. @param {Promise<Step[]>} coming */
  async recall(coming) {
    const turn = this.#turn;
    const steps = await coming;
    if (turn === this.#turn) this.#load(steps);
  }

  /** @param {Edge} edge @param {Promise<Step[]>} coming */
  async play(edge, coming) {
    const turn = ++this.#turn;
    this.#show(edge.from.position, 0, false);
    const steps = await coming;
    if (turn !== this.#turn) return;
    this.#load(steps);
    const shown = worthShowing(edge.from.position, steps);
    const duration = Math.min(STEP, WHOLE / steps.length);
    let { board } = edge.from.position;
    for (const [index, step] of steps.entries()) {
      const moves = shown[index] && step.board !== board;
      this.#mark(index);
      if (moves) ({ board } = step);
      if (moves) this.#show(step, duration * 0.85, false);
      await new Promise((resolve) => setTimeout(resolve, moves ? duration : duration / 6));
      if (turn !== this.#turn) return;
    }
    this.#show(edge.to.position, STEP, true);
  }

  /** @param {number} by */
  step(by) {
    if (this.#steps[this.#index + by]) this.#hold(this.#index + by);
  }

  /** @param {number} index */
  #hold(index) {
    this.#turn++;
    this.#mark(index);
    this.#show(this.#steps[index], STEP, index === this.#steps.length - 1);
  }

  /** @param {Picture} picture @param {number} duration @param {boolean} isAtRest */
  #show(picture, duration, isAtRest) {
    this.#board.show(picture, duration, isAtRest);
    showVariables(picture);
  }

  /** @param {Step[]} steps */
  #load(steps) {
    this.#steps = steps;
    const buttons = steps.slice(0, MOST_BUTTONS).map((step, index) => {
      const button = make("button", "", String(step.line));
      button.title = `The board after line ${step.line} (keys , and .)`;
      button.onclick = () => this.#hold(index);
      return button;
    });
    refill("steps", steps.length ? [make("span", "", "last move ran"), ...buttons] : []);
    this.#mark(steps.length - 1);
  }

  /** @param {number} index */
  #mark(index) {
    this.#index = index;
    part("steps")
      .querySelectorAll("button")
      .forEach((button, place) => {
        button.ariaPressed = String(place === index);
      });
    this.#script.run(this.#steps[index]?.line ?? null);
  }
}
