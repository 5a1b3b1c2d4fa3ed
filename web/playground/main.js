// Starts the playground: as a game if the page or its address holds one, and otherwise as a workbench.

import { part } from "../src/dom.js";
import { compileEngine } from "./engine-worker.js";
import { startGame } from "./game.js";
import { readLink, unwrap } from "./link.js";
import { notify } from "./parts.js";
import { Workbench } from "./workbench.js";

async function start() {
  // A saved game is this page as it came, with a script in it.
  const blankPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  const [saved, link] = [part("game").textContent, readLink()];
  // A game's link stays in the address, and a script's leaves it once it is open.
  const staying = JSON.stringify(link?.kind === "game" ? link : null);
  addEventListener("hashchange", () => saved || JSON.stringify(readLink()) === staying || location.reload());
  const wrapped = saved || link?.text;
  const parcel =
    wrapped === undefined ? null : await unwrap(wrapped).catch((error) => notify(`This link ${error.message}.`));
  await compileEngine();
  if (parcel && (saved || link?.kind === "game")) await startGame(parcel);
  else await new Workbench(blankPage).start(parcel ?? null);
}

start().catch((error) => {
  part("problem").hidden = false;
  part("problem-text").textContent = `error: the playground cannot start in this browser: ${error.message}`;
});
