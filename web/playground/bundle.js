// Folds the page, its code and the engine into one file. web/build runs it.
// Usage: node bundle.js FOLDER_OF_THE_ENGINE FILE.html

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { build, transform } from "esbuild";

const MOST_BYTES = 5_000_000;
/** The page runs no code but its own, and talks to nobody. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

const web = fileURLToPath(new URL("..", import.meta.url));
const read = (/** @type {string} */ path) => readFileSync(join(web, path), "utf8");
const [engine, output] = process.argv.slice(2).map((path) => resolve(path));

/** @param {string} entry @param {import("esbuild").BuildOptions} options */
async function bundled(entry, options) {
  const common = {
    entryPoints: [join(web, "playground", entry)],
    bundle: true,
    minify: true,
    logLevel: /** @type {const} */ ("error"),
  };
  const { outputFiles, metafile } = await build({ ...common, ...options, write: false, metafile: true });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** The licences of the packages that some files are from. @param {string[]} inputs */
function licences(inputs) {
  const packages = new Set(inputs.flatMap((path) => /node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...new Set([...packages].map((folder) => read(join(folder, "LICENSE"))))].join("\n");
}

const worker = await bundled("worker.js", { alias: { "gridply-engine": join(engine, "engine.js") } });
const main = await bundled("main.js", {
  define: { WORKER_SOURCE: JSON.stringify(worker.code) },
  loader: { ".puzzle": "text" },
});
// The styles for small screens come last, and win.
const sheets = [
  "page.css",
  ...readdirSync(join(web, "style")).filter((name) => !/^(page|narrow)/.test(name)),
  "narrow.css",
];
const style = await transform([...sheets.map((name) => read(`style/${name}`)), read("playground/style.css")].join(""), {
  loader: "css",
  minify: true,
});

const head = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n<style>${style.code}</style>`;
const tail = [
  read("playground/parts.html"),
  '<script type="text/plain" id="game"></script>',
  `<script type="text/plain" id="engine">${deflateSync(readFileSync(join(engine, "engine_bg.wasm")), { level: 9 }).toString("base64")}</script>`,
  `<script type="text/plain" id="licences">The editor is CodeMirror, under these licences.\n\n${licences(main.inputs)}</script>`,
  `<script>${main.code.replaceAll("<!--", "\\x3c!--")}</script>`,
  "</body>",
];
const page = read("index.html")
  .replace("<!-- assets -->", () => head)
  .replace("</body>", () => tail.join("\n"));
const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES) throw new Error(`the page has ${bytes} bytes, and may have ${MOST_BYTES}`);
writeFileSync(output, page);
console.log(`${output}: ${(bytes / 1e6).toFixed(1)} MB`);
