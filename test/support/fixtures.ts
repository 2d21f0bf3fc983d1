import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";

/** Unpacks one of the archives that version 0.1.0 wrote, and gives the files' paths. */
export function unpackRelease(box, name, folder = ".") {
  const files = unzipSync(readFileSync(new URL(`../fixtures/0.1.0/${name}.zip`, import.meta.url)));
  return Object.entries(files).map(([path, bytes]) => box.write(join(folder, path), bytes));
}
