import { build } from "esbuild";

await build({
  entryPoints: ["src/main.ts"],
  outfile: "../src/annotate_mcp/browser/overlay.js",
  bundle: true,
  minify: true,
  format: "iife",
  target: "chrome133",
  loader: { ".css": "text" },
  logLevel: "warning",
});
