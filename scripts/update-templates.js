// Locks the versions that generated projects get. With --newest, first moves every pin to the newest
// that is old enough.
// It needs uv. Run the tests afterwards, since only tested versions are to be shipped.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

process.chdir(fileURLToPath(new URL("../templates", import.meta.url)));
const newest = process.argv.includes("--newest");
// Many companies refuse a version that is days old, since a malicious one is soon taken down.
const MIN_AGE_DAYS = 14;
const cutoff = new Date(Date.now() - MIN_AGE_DAYS * 24 * 60 * 60 * 1000).toISOString();

async function lock(cwd, ...flags) {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(`${cwd}/package.json`, "utf8"));
  // These stay at the major version for the oldest Node that we support.
  const ranges = { "@types/node": "20", undici: "7" };
  const upgrades = Object.keys({ ...dependencies, ...devDependencies })
    .filter(() => newest)
    .map((name) => `${name}@${ranges[name] ?? "latest"}`);
  rmSync(`${cwd}/package-lock.json`);
  const exactly = ["--save-exact", "--package-lock-only", "--omit-lockfile-registry-resolved"];
  await execa("npm", ["install", ...upgrades, ...exactly, `--before=${cutoff}`, ...flags], { cwd });
}

await lock("typescript");
// Its entries are merged into a project's lock file, which has the peers already.
await lock("typescript/http", "--legacy-peer-deps");

const compile = async (input, ...flags) => {
  const options = [
    "--universal",
    "--python-version=3.10",
    "--no-header",
    "--no-annotate",
    `--exclude-newer=${cutoff}`,
    ...flags,
  ];
  return (await execa("uv", ["pip", "compile", "-", ...options], { input })).stdout;
};
let pins = readFileSync("python/requirements.in", "utf8");
if (newest) {
  // One version of each, which every supported Python can take.
  const resolved = await compile(pins.replace(/==\d.*/g, ""), "--fork-strategy=fewest");
  pins = pins.replace(
    /^([\w-]+)(\[.*\])?==.*/gm,
    (_, name, extras = "") =>
      name + extras + resolved.match(new RegExp(`^${name}(==\\S+)`, "m"))[1],
  );
  writeFileSync("python/requirements.in", pins);
}
writeFileSync("python/constraints.txt", `${await compile(pins)}\n`);
