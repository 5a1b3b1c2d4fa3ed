// The dialog that makes links, and saves a game as a file.

/** @import { Work } from "./wire.js" */
import { part } from "../src/dom.js";
import { plural } from "../src/words.js";
import { LONGEST_LINK, addressWith, wrap } from "./link.js";
import { attempt, download } from "./parts.js";

/** Of a script with a pack folded into it: in a link, and in a file. */
const [LINK_BYTES, FILE_BYTES] = [200_000, 1 << 20];

/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (part(id));

/** @param {HTMLElement} blankPage
 * @param {(mostBytes: number) => Promise<Work & {levels?: number}>} gather The script, with as many levels of an open pack as fit. */
export function offerSharing(blankPage, gather) {
  const say = (/** @type {string[]} */ ...notes) =>
    (part("sharing-note").textContent = notes.filter(Boolean).join(" "));
  const ofPack = (/** @type {number | undefined} */ levels) =>
    levels === undefined ? "" : `It holds ${plural(levels, "level")} of the pack.`;

  async function makeLinks() {
    const { levels, ...work } = await gather(LINK_BYTES);
    const script = addressWith(`script=${await wrap(work)}&${location.hash.slice(1)}`);
    const game = addressWith(`game=${await wrap({ ...work, warns: input("warns").checked })}`);
    const fits = script.length <= LONGEST_LINK;
    [input("script-link").value, input("game-link").value] = fits ? [script, game] : ["", ""];
    const reach =
      location.protocol === "file:" &&
      "This page is on your disk, so a link works only where it is. A saved game works anywhere.";
    say(fits ? reach || "" : "The script is too long for a link. Download it, or save the game.", ofPack(levels));
  }

  async function saveGame() {
    const { levels, ...work } = await gather(FILE_BYTES);
    const page = /** @type {HTMLElement} */ (blankPage.cloneNode(true));
    page.querySelector("#game")?.append(await wrap({ ...work, warns: input("warns").checked }));
    // eslint-disable-next-line no-restricted-properties -- This only writes the page out.
    download(work.file.replace(/\.puzzle$/, ".html"), `<!doctype html>\n${page.outerHTML}`, "text/html");
    say("The game is saved.", ofPack(levels));
  }

  part("share").onclick = () =>
    attempt(makeLinks().then(() => /** @type {HTMLDialogElement} */ (part("sharing")).showModal()));
  part("warns").onchange = () => attempt(makeLinks());
  part("save-game").onclick = () => attempt(saveGame());
  for (const kind of ["script", "game"]) {
    const link = input(`${kind}-link`);
    link.onfocus = () => link.select();
    part(`copy-${kind}`).onclick = async () => {
      link.focus();
      const isCopied = await navigator.clipboard?.writeText(link.value).then(
        () => true,
        () => false,
      );
      say(isCopied ? "The link is copied." : "The link is selected: copy it with the keyboard.");
    };
  }
}
