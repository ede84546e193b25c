import { build } from "esbuild";

const FOLDER = "../src/annotate_mcp/browser";
const options = {
  bundle: true,
  minify: true,
  format: "iife",
  target: "chrome133",
  loader: { ".css": "text" },
  logLevel: "warning",
};

await build({ ...options, entryPoints: ["src/main.ts"], outfile: `${FOLDER}/overlay.js` });
await build({ ...options, entryPoints: ["src/viewer/main.ts"], outfile: `${FOLDER}/viewer.js` });
await build({
  ...options,
  entryPoints: ["src/source/clues.ts"],
  outfile: `${FOLDER}/clues.js`,
  globalName: "clues",
});
