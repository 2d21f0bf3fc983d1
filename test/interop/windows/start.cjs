// Runs under Wine, and starts one command. Its output goes to files, since Node cannot use a Unix pipe there.
const { spawnSync } = require("node:child_process");
const { openSync, readFileSync, writeSync } = require("node:fs");

const job = process.argv[2];
const { command, args, cwd, env, shell } = JSON.parse(readFileSync(`${job}.json`, "utf8"));
// Windows spells it Path, and Wine PATH.
const { PATH, ...inherited } = process.env;
const stdio = [
  openSync(`${job}.in`, "r"),
  openSync(`${job}.out`, "w"),
  openSync(`${job}.err`, "w"),
];
const { status, error } = spawnSync(command, args, {
  cwd,
  env: { ...inherited, ...env },
  shell,
  stdio,
});
if (error) writeSync(stdio[2], `${error}\n`);
process.exit(status ?? 99);
