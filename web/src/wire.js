// The shapes of what src/explorer sends. Only the type checker reads this file.
// All amounts are costs, so a score is negative. A board is a character for each cell of each layer.

/**
 * @typedef {object} Pack
 * @property {number} revision Grows whenever a file is saved.
 * @property {string} title
 * @property {string} description
 * @property {string} file
 * @property {string | null} script
 * @property {{position: number, title: string | null}[]} levels
 * @property {boolean} more_levels
 * @property {Problem | null} problem
 */

/** @typedef {{text: string, line: number | null, lines?: number[]}} Problem Its lines are in the script. */

/**
 * @typedef {object} Level
 * @property {number} study Node ids hold only within one study.
 * @property {"moves" | "cost" | "score"} objective
 * @property {Scene} scene
 * @property {Inset[]} insets
 * @property {string[]} inputs
 * @property {boolean} only_best The graph lacks the moves that are not optimal.
 */

/** @typedef {{name: string, frame: Frame, board: string}} Inset */
/** @typedef {{name: string, cells: number[]}} Zone */

/**
 * @typedef {object} Frame A rectangle of cells. A usual cell is 100 wide.
 * @property {number[]} xs
 * @property {number[]} ys
 * @property {boolean[]} ground
 */

/**
 * @typedef {object} Scene
 * @property {Frame} frame
 * @property {Look[]} looks By colour, where 0 is no tile.
 */

/**
 * @typedef {object} Look
 * @property {"wall" | "piece" | "token" | "floor"} form
 * @property {string} fill
 * @property {string} shade
 * @property {string} ink
 * @property {string} label
 * @property {{path: string, fill: string}[]} shapes
 */

/** @typedef {"expanded" | "goal" | "dead_end" | "pruned" | "cut"} Status */
/** @typedef {{board: string, trail?: number[], variables?: string[], zones?: Zone[], insets?: Inset[]}} Picture */
/** @typedef {Picture & {status: Status, why?: string}} Position */
/** @typedef {{name: string, cells?: number[], target?: number, arrow?: Arrow, swap?: number[]}} Label */
/** @typedef {"up" | "down" | "left" | "right"} Arrow */
/** @typedef {{nodes: number, labels: number, expansions: number, clock: number}} Cursor */

/**
 * @typedef {object} Changes What a graph has gained since a cursor.
 * @property {Position[]} nodes
 * @property {Label[]} labels
 * @property {[node: number, moves: [label: number, to: number, cost: number][]][]} expansions
 * @property {[node: number, least: number | null, most: number | null, exact: boolean][]} values
 * @property {Cursor} cursor
 * @property {boolean} more
 */

/**
 * @typedef {object} News
 * @property {number} study
 * @property {Changes} changes
 * @property {Figures} glance
 * @property {boolean} busy
 * @property {boolean} growing
 * @property {Problem | null} problem
 */

/**
 * @typedef {object} Figures
 * @property {{states: number[], lost: number[], complete: boolean} | null} census
 * @property {{count: string, exact: boolean} | null} solutions
 * @property {{moves: string[], complete: boolean} | null} needed
 * @property {string[] | null} needed_by_optimal
 * @property {{pieces: number[][], complete: boolean} | null} idle
 * @property {boolean} finished
 */

/** @typedef {Picture & {line: number}} Step */

/**
 * @typedef {object} Source Where the page gets its data.
 * @property {boolean} isLive
 * @property {() => Promise<number>} revision
 * @property {() => Promise<Pack>} pack
 * @property {(level: number) => Promise<Level>} level
 * @property {(level: number, cursor: Cursor) => Promise<News>} news
 * @property {(level: number, path: string[]) => Promise<unknown>} visit
 * @property {(level: number, path: string[], nodes: number) => Promise<unknown>} grow
 * @property {(level: number, path: string[], from: number) => Promise<Step[]>} steps Of the path's last move.
 * @property {(level: number, switched: string[]) => Promise<Search>} search
 * @property {(level: number, switched: string[], path: string[]) => Promise<string[]>} spell A shortcut's moves as real ones.
 */

/**
 * @typedef {object} Bundle All that a page with no solver behind it knows.
 * @property {Pack} pack
 * @property {Record<number, Sheet | {problem: Problem}>} levels By position.
 */

/**
 * @typedef {object} Sheet
 * @property {Level} level
 * @property {News} news
 * @property {Record<string, Step[]>} steps By a node's id, a space and a move.
 * @property {Search[]} searches
 */

/**
 * @typedef {object} Search
 * @property {string[]} switched The hints that are not as the command line left them.
 * @property {{name: string, kind: string, on: boolean, cuts: number}[]} hints
 * @property {string} verdict
 * @property {number | null} value
 * @property {boolean} proved
 * @property {number} expanded
 * @property {string[]} fates What became of a visit, in words.
 * @property {string[]} boards
 * @property {string[]} names
 * @property {Pass[]} passes
 * @property {{name: string, expanded: number}[]} phases The passes together are the phase `ida`.
 * @property {string | null} shortcut The hint whose moves it made in place of the game's own.
 */

/**
 * @typedef {object} Pass
 * @property {number | null} threshold
 * @property {number} expanded
 * @property {boolean} complete Whether `visits` holds all of it.
 * @property {[parent: number | null, name: number, board: number, fate: number][]} visits Parents come first.
 */

export {};
