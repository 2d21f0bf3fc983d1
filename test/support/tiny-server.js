// A stdio server with no dependencies. With `--needs NAME` it exits unless that variable has a value.
import { createInterface } from "node:readline";
import { answer } from "./tiny-answers.js";

const needed = process.argv[process.argv.indexOf("--needs") + 1];
// A reference that was not expanded is no value.
if (process.argv.includes("--needs") && !/^\w/.test(process.env[needed] ?? "")) {
  console.error(`${needed} is missing`);
  process.exit(3);
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = answer(JSON.parse(line));
  if (reply) console.log(reply);
}
