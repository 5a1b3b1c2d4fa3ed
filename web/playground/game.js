// A puzzle to play: the explorer's board, with nothing that gives the solution away unless it is asked for.

/** @import { Node } from "../src/graph.js" */
/** @import { Standing } from "../src/standing.js" */
/** @import { Parcel } from "./link.js" */
import { enable, part } from "../src/dom.js";
import { isLost } from "../src/graph.js";
import { turnLevel } from "../src/heading.js";
import { onCommandKey } from "../src/keys.js";
import { liveSource } from "../src/live.js";
import { startPage } from "../src/page.js";
import { paidOn } from "../src/standing.js";
import { amount } from "../src/words.js";
import { Engine } from "./engine.js";
import { mount } from "./parts.js";

/** @param {Parcel} parcel */
export async function startGame({ file, script, warns }) {
  mount("game");
  part("play").append(part("problem"));
  /** The position on the board, and the one at which a hint was asked for. @type {(Node | null)[]} */
  let [here, asked] = [null, null];
  // A long search is a drain on a phone, so it runs only while someone waits for it.
  const engine = new Engine((lane) => lane === "short" || (lane === "long" && (Boolean(warns) || here === asked)));

  /** @type {Standing} */
  const standing = (line, node, objective) => {
    const [{ status, why }, root] = [node.position, line[0]?.from ?? node];
    [here, asked] = [node, node === asked ? asked : null];
    part("onward").hidden = status !== "goal" || part("next-level").hasAttribute("disabled");
    part("hint").hidden = !part("onward").hidden;
    enable("hint", status !== "goal");
    if (status === "goal") {
      const paid = paidOn(line);
      const better = paid > root.most ? `. ${objective === "score" ? "More" : "Less"} is possible.` : "";
      const best = paid === root.least ? ", the best possible." : better;
      return { kind: "optimal", heading: "Solved", words: amount(objective, paid) + best };
    }
    if (status === "dead_end") return { kind: "lost", heading: "Game over", words: why ?? "" };
    if (isLost(node) && (warns || asked)) return { kind: "lost", heading: "No way to win from here", words: "" };
    if (!asked) return { kind: "unknown", heading: "", words: "" };
    const edge = explorer.bestMove();
    explorer.board.point(edge ?? null);
    const words = edge
      ? `Try ${edge.label.name}.`
      : document.body.classList.contains("busy")
        ? "Thinking…"
        : "The solver has found no way from here.";
    return { kind: edge ? "optimal" : "unknown", heading: "Hint", words };
  };

  void engine.open({ file, script });
  const explorer = startPage(liveSource(engine.ask), { standing, hidesValues: true });
  const hint = () => {
    asked = here;
    explorer.redraw();
  };
  part("hint").onclick = hint;
  part("onward").onclick = () => turnLevel(1);
  onCommandKey(({ key }) => key === "h" && (hint(), true));
}
