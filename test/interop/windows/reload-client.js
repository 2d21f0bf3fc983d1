// reload-client.js ENTRY FILE: saves FILE twice under a running relay, and prints what `ping` gave.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { lineClient } from "../../support/line-client.js";

const [entry, file] = process.argv.slice(2);
const client = await lineClient({ ...JSON.parse(entry), env: process.env }, "modern");
const original = readFileSync(file, "utf8");
const answers = [await client.text("ping")];
for (const word of ["ding", "dong"]) {
  writeFileSync(`${file}.tmp`, original.replace('"pong"', `"${word}"`));
  renameSync(`${file}.tmp`, file);
  for (let tries = 0; tries < 100 && !(await client.text("ping")).includes(word); tries++)
    await sleep(200);
  answers.push(await client.text("ping"));
}
const [status] = await client.close();
writeFileSync(file, original);
console.log(JSON.stringify({ answers, status, log: client.stderr() }));
