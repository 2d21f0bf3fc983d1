// `npm run bench` runs every suite in suites/; `npm run bench -- create` runs those named.
import { readdirSync, rmSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { createBench } from "./harness.js";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(".js", ""));
const named = process.argv.slice(2);
const bench = await createBench();
try {
  const machine = `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, ${process.platform}, Node ${process.versions.node}\n`);
  console.log("| What | Ours | Beside | Ratio | Target |\n| --- | --- | --- | --- | --- |");
  for (const name of named.length ? named : all) {
    await (await import(`./suites/${name}.js`)).default(bench);
  }
} finally {
  rmSync(bench.root, { recursive: true, force: true });
}
