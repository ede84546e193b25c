// Does one job for each line of input with annot-annotator, from files to PNG bytes.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { bboxAnnotationsToSvg, createAnnotator, diffScreenshots } from "@ingcreators/annot-annotator";

const annotator = createAnnotator({ fontFiles: [process.argv[2]], defaultFontFamily: "Inter" });

function draw(png, annotations) {
  return annotator.toPng({
    originalDataUrl: `data:image/png;base64,${png.toString("base64")}`,
    annotationsSvg: `<svg xmlns="http://www.w3.org/2000/svg">${bboxAnnotationsToSvg(annotations)}</svg>`,
    width: png.readUInt32BE(16),
    height: png.readUInt32BE(20),
  });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { image, annotations, before } = JSON.parse(line);
  const png = readFileSync(image);
  const found = before && (await diffScreenshots(readFileSync(before), png));
  const drawn = draw(png, annotations ?? found.regions.map((bbox) => ({ type: "rect", bbox })));
  console.log(JSON.stringify({ bytes: drawn.length, changed_pixels: found?.mismatchedPixels }));
}
