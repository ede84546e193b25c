import { readFile } from "node:fs/promises";
import { build, transform } from "esbuild";

const FOLDER = "../src/annotate_mcp/browser";
const TARGET = "chrome133";

/** Style sheets are imported as text, which esbuild would leave as it is. */
const minifiedSheets = {
  name: "minified sheets",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: "css", minify: true, target: TARGET });
      return { contents: code, loader: "text" };
    }),
};

const options = {
  bundle: true,
  minify: true,
  format: "iife",
  target: TARGET,
  plugins: [minifiedSheets],
  logLevel: "warning",
};

await build({ ...options, entryPoints: ["src/main.ts"], outfile: `${FOLDER}/overlay.js` });
await build({ ...options, entryPoints: ["src/panel/main.tsx"], outfile: `${FOLDER}/panel.js` });
await build({ ...options, entryPoints: ["src/viewer/main.ts"], outfile: `${FOLDER}/viewer.js` });
await build({
  ...options,
  entryPoints: ["src/source/clues.ts"],
  outfile: `${FOLDER}/clues.js`,
  globalName: "clues",
});
await build({
  ...options,
  entryPoints: ["src/probe/index.ts"],
  outfile: `${FOLDER}/probe.js`,
  globalName: "probe",
});
