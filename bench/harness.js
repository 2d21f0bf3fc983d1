import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { scratchEnvironment } from "../test/support/environment.js";
import { installPackedCli } from "../test/support/packed-cli.js";

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** What each suite is given: a scratch home, the packed CLI, peers, and a way to race them. */
export async function createBench() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "cms-bench-")));
  const folder = () => mkdtempSync(join(root, "run-"));
  const [home, caches] = [folder(), folder()];
  const { bin, tarball } = await installPackedCli(root, caches);
  // Node spends 60 ms on extra certificates at each start, so only downloads get them.
  const { NODE_EXTRA_CA_CERTS, ...env } = {
    ...scratchEnvironment(home, caches),
    XMCP_TELEMETRY_DISABLED: "true",
  };
  const online = { NODE_EXTRA_CA_CERTS };
  const exec = (command, args, options = {}) =>
    execa(command, args, {
      cwd: root,
      stdin: "ignore",
      ...options,
      env: { ...env, ...options.env },
      extendEnv: false,
    });

  return {
    root,
    home,
    env,
    online,
    bin,
    tarball,
    folder,
    exec,
    cli: (args, options) => exec(process.execPath, [bin, ...args], options),

    /** Installs packages from npm into a folder of their own, and gives that folder. */
    async peer(...specs) {
      const cwd = join(root, `peer-${specs[0].replace(/\W+/g, "-")}`);
      mkdirSync(cwd, { recursive: true });
      writeFileSync(join(cwd, "package.json"), '{"type":"module"}');
      await exec("npm", ["install", ...specs], { cwd, env: online });
      return cwd;
    },

    /**
     * Interleaves the contestants after one unmeasured round, and gives each one's median in ms.
     * A contestant that returns a number has timed itself, leaving out its own set-up.
     */
    async race(contestants, rounds = 5) {
      const times = Object.fromEntries(Object.keys(contestants).map((name) => [name, []]));
      for (let round = 0; round <= rounds; round++) {
        for (const [name, contestant] of Object.entries(contestants)) {
          let own;
          const elapsed = await timed(async () => {
            own = await contestant();
          });
          if (round > 0) times[name].push(typeof own === "number" ? own : elapsed);
        }
      }
      return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]));
    },

    /** Prints one row. `target` is the highest ratio of ours to theirs that meets the goal. */
    report({ what, ours, against, theirs, target, unit = "ms" }) {
      const shown = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ${unit}`;
      const ratio = ours / theirs;
      const comparison = theirs
        ? [`${against} ${shown(theirs)}`, `${ratio.toFixed(2)}x`]
        : ["", ""];
      const goal = target ? `${target.toFixed(2)}x, ${ratio <= target ? "met" : "missed"}` : "";
      console.log(`| ${[what, shown(ours), ...comparison, goal].join(" | ")} |`);
    },
  };
}
