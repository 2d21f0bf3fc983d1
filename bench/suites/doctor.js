import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { firstListing } from "../first-listing.js";

const SERVERS = 30;
const MEMORY_SERVER = "@modelcontextprotocol/server-memory@2026.8.31";

async function sweep(bench, what, entry, toolCount) {
  const home = bench.folder();
  // Each differs, or doctor would start it only once.
  const entries = Array.from({ length: SERVERS }, (_, n) => ({
    ...entry,
    env: { NUMBER: `${n}` },
  }));
  const mcpServers = Object.fromEntries(entries.map((one, n) => [`server-${n}`, one]));
  mkdirSync(join(home, ".cursor"));
  writeFileSync(join(home, ".cursor", "mcp.json"), JSON.stringify({ mcpServers }));
  const times = await bench.race(
    {
      async ours() {
        const { stdout } = await bench.cli(["doctor", "--json"], { env: { HOME: home } });
        const answered = JSON.parse(stdout).servers.filter(({ tools }) => tools === toolCount);
        if (answered.length !== SERVERS)
          throw new Error(`Only ${answered.length} servers answered`);
      },
      async theirs() {
        for (const one of entries) await firstListing(one, toolCount);
      },
      // What no checker can beat: the servers' own work for both eras, on every core.
      async floor() {
        const queue = entries.values();
        // Python's SDK keeps to the era of its first request, so doctor asks it last.
        const discover = entry.command === process.execPath;
        const work = async () => {
          for (const one of queue) await firstListing(one, toolCount, { discover });
        };
        await Promise.all(Array.from({ length: 2 * availableParallelism() }, work));
      },
    },
    3,
  );
  bench.report({
    what: `doctor, ${SERVERS} ${what}`,
    ...times,
    against: "starting them in turn",
    target: 2 / 3,
  });
  bench.report({
    what: "The same servers side by side, with no doctor",
    ours: times.floor,
    against: "starting them in turn",
    theirs: times.theirs,
  });
}

function serverWith(bench, count) {
  const file = join(bench.folder(), "server.mjs");
  const serve = new URL("../../test/support/serve.js", import.meta.url);
  writeFileSync(
    file,
    `import { serve, tool } from "${serve}";
    const properties = Object.fromEntries([..."abcdefgh"].map((name) => [name, { type: "number", description: name.repeat(80) }]));
    serve({ tools: Array.from({ length: ${count} }, (_, n) => tool("tool_" + n, properties)) });`,
  );
  return ["--", process.execPath, file];
}

export default async function doctor(bench) {
  const memory = join(await bench.peer(MEMORY_SERVER), "node_modules/.bin/mcp-server-memory");
  await sweep(bench, "official memory servers", { command: process.execPath, args: [memory] }, 9);

  const created = async (language) => {
    const dir = join(bench.folder(), language);
    await bench.cli(["create", dir, "--yes", "--no-git", "--language", language], {
      env: bench.online,
    });
    return dir;
  };
  const launcher = join(await created("typescript"), "launch.js");
  await sweep(
    bench,
    "generated TypeScript servers",
    {
      command: process.execPath,
      args: [launcher],
    },
    5,
  );
  const dir = await created("python");
  const python = { command: join(dir, ".venv/bin/python"), args: [join(dir, "src/launch.py")] };
  await sweep(bench, "generated Python servers", python, 5);

  const [small, large] = [100, 1000].map((count) => serverWith(bench, count));
  for (const args of [["inspect"], ["call", "tool_0", "a=1"], ["doctor"]]) {
    const times = await bench.race({
      ours: () => bench.cli([...args, ...large]),
      theirs: () => bench.cli([...args, ...small]),
    });
    bench.report({ what: `${args[0]}, 1000 tools`, ...times, against: "100 tools" });
  }
}
