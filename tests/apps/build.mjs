// Builds every app, with a page of its name, into the folder that is given.
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { build } from "esbuild";

const folder = process.argv[2];
const options = { bundle: true, jsx: "automatic", logLevel: "warning" };
const REACTS = { 18: { react: "react-18", "react-dom": "react-dom-18" }, 19: {} };

for (const app of ["bootstrap", "mui", "radix", "shoelace"]) {
  await build({ ...options, minify: true, entryPoints: ["page.css", `${app}.jsx`], outdir: folder });
  const head = `<link rel="stylesheet" href="page.css"><link rel="stylesheet" href="${app}.css">`;
  await writeFile(
    `${folder}/${app}.html`,
    `<!doctype html>${head}<main></main><script src="${app}.js"></script>`,
  );
}

for (const [version, alias] of Object.entries(REACTS)) {
  const [page, server] = [`${folder}/hydrating-${version}`, `${folder}/server-${version}.cjs`];
  await build({ ...options, alias, entryPoints: ["hydrating/client.jsx"], outfile: `${page}.js` });
  await build({
    ...options,
    alias,
    entryPoints: ["hydrating/server.jsx"],
    outfile: server,
    platform: "node",
  });
  await writeFile(`${page}.html`, createRequire(import.meta.url)(server).html);
}
