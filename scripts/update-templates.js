// Locks the versions that generated projects get. With --newest, first moves every pin to the newest.
// It needs uv. Run the tests afterwards, since only tested versions are to be shipped.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

process.chdir(fileURLToPath(new URL("../templates", import.meta.url)));
const newest = process.argv.includes("--newest");

const { dependencies, devDependencies } = JSON.parse(
  readFileSync("typescript/package.json", "utf8"),
);
// Node's types stay at the oldest Node that we support.
const upgrades = Object.keys({ ...dependencies, ...devDependencies })
  .filter((name) => newest && name !== "@types/node")
  .map((name) => `${name}@latest`);
rmSync("typescript/package-lock.json");
await execa(
  "npm",
  [
    "install",
    ...upgrades,
    "--save-exact",
    "--package-lock-only",
    "--omit-lockfile-registry-resolved",
  ],
  { cwd: "typescript" },
);

const compile = async (input, ...flags) => {
  const options = [
    "--universal",
    "--python-version=3.10",
    "--no-header",
    "--no-annotate",
    ...flags,
  ];
  return (await execa("uv", ["pip", "compile", "-", ...options], { input })).stdout;
};
let pins = readFileSync("python/requirements.in", "utf8");
if (newest) {
  // One version of each, which every supported Python can take.
  const resolved = await compile(pins.replace(/==.*/g, ""), "--fork-strategy=fewest");
  pins = pins.replace(
    /^([\w-]+)==.*/gm,
    (_, name) => resolved.match(new RegExp(`^${name}==\\S+`, "m"))[0],
  );
  writeFileSync("python/requirements.in", pins);
}
writeFileSync("python/constraints.txt", `${await compile(pins)}\n`);
