// The shapes of what src/explorer/playground sends. Only the type checker reads this file.

/** @import { Problem, Scene } from "../src/wire.js" */

/** @typedef {{file: string, script: string}} Work A script, and the name of its file. */
/** @typedef {{name: string, bytes: Uint8Array}} PackFile */
/** @typedef {Work & {pack?: PackFile | null}} Draft Its levels are the pack's, if there is one. */

/** @typedef {{message: string, help: string | null, line: number | null, span: [number, number] | null}} Mistake */
/** @typedef {Problem & {mistakes?: Mistake[]}} ScriptProblem */

/** @typedef {{short: string | null, long: string | null, again: boolean}} Agenda */
/** @typedef {{script: string, levels: number}} Rewritten */

/**
 * @typedef {object} WrittenLevel
 * @property {Scene} scene
 * @property {boolean} is_playable
 * @property {{glyph: string, name: string, board: string}[]} brushes By glyph. The first is an empty cell.
 * @property {boolean} has_outside
 * @property {number} longest_side
 * @property {Grid[]} grids The board comes first.
 */

/** @typedef {{name: string | null, columns: number, cells: (number | null)[]}} Grid `null` is outside the board. */

export {};
