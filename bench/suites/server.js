import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { firstListing } from "../first-listing.js";
import { median } from "../harness.js";

const ROUNDS = 21;
const numbers = (count) => Array.from({ length: count }, (_, index) => index);

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function xmcpServer(bench) {
  const cwd = await bench.peer("xmcp@1.1.3", "@xmcp-dev/compiler@1.1.3", "zod@4", "typescript@5");
  write(join(cwd, "package.json"), "{}");
  write(
    join(cwd, "tsconfig.json"),
    '{"compilerOptions":{"target":"es2020","module":"commonjs","skipLibCheck":true,"esModuleInterop":true},"include":["src"]}',
  );
  write(
    join(cwd, "xmcp.config.ts"),
    'export default { stdio: true, paths: { tools: "./src/tools", prompts: false, resources: false } };',
  );
  for (const n of numbers(5)) {
    write(
      join(cwd, `src/tools/tool${n}.ts`),
      `import { z } from "zod";
export const schema = { text: z.string().describe("A text") };
export const metadata = { name: "tool${n}", description: "Echo" };
export default async ({ text }: { text: string }) => text;`,
    );
  }
  await bench.exec(join(cwd, "node_modules/.bin/xmcp"), ["build"], { cwd });
  return { command: process.execPath, args: [join(cwd, "dist/stdio.js")] };
}

const SMALL_SERVERS = {
  tmcp: {
    packages: ["tmcp@1.20", "@tmcp/transport-stdio", "@tmcp/adapter-valibot", "valibot"],
    code: `import { McpServer } from "tmcp";
import { ValibotJsonSchemaAdapter } from "@tmcp/adapter-valibot";
import { StdioTransport } from "@tmcp/transport-stdio";
import * as v from "valibot";
const server = new McpServer({ name: "p", version: "1.0.0" }, { adapter: new ValibotJsonSchemaAdapter(), capabilities: { tools: {} } });
for (let n = 0; n < 5; n++)
  server.tool({ name: "tool" + n, description: "Echo", schema: v.object({ text: v.string() }) }, ({ text }) => ({ content: [{ type: "text", text }] }));
new StdioTransport(server).listen();`,
  },
  fastmcp: {
    packages: ["fastmcp@4.20", "zod@4"],
    code: `import { FastMCP } from "fastmcp";
import { z } from "zod";
const server = new FastMCP({ name: "p", version: "1.0.0" });
for (let n = 0; n < 5; n++)
  server.addTool({ name: "tool" + n, description: "Echo", parameters: z.object({ text: z.string() }), execute: async ({ text }) => text });
server.start({ transportType: "stdio" });`,
  },
};

async function smallServer(bench, { packages, code }) {
  const script = join(await bench.peer(...packages), "server.js");
  write(script, code);
  return { command: process.execPath, args: [script] };
}

/** A project with the default tools, grown to `count` with copies of one that `add tool` wrote. */
async function ourProject(bench, count) {
  const { stdout } = await bench.cli([join(bench.folder(), "demo"), "--json"], {
    env: bench.online,
  });
  const { dir, entry } = JSON.parse(stdout);
  if (count === 5) return { dir, entry };
  await bench.cli(
    [
      "add",
      "tool",
      "copy0",
      "--param",
      "city:string",
      "--param",
      "days?:integer",
      "--param",
      "units?:enum(F,C)",
    ],
    { cwd: dir },
  );
  const tool = readFileSync(join(dir, "src/tools/copy0.ts"), "utf8");
  for (const n of numbers(count - 5).slice(1)) {
    write(join(dir, `src/tools/copy${n}.ts`), tool.replaceAll("copy0", `copy${n}`));
    appendFileSync(
      join(dir, "src/features.ts"),
      `export { copy${n} } from "./tools/copy${n}.ts";\n`,
    );
  }
  return { dir, entry };
}

/** The project's own code, compiled ahead of time, with the SDK and zod loaded from node_modules. */
function unbundledServer({ dir }) {
  const outfile = join(dir, "dist/unbundled.js");
  const contents = 'import { serve } from "./src/stdio.ts"; await serve(process.stdout);';
  const options = { bundle: true, packages: "external", platform: "node", format: "esm" };
  buildSync({ ...options, stdin: { contents, resolveDir: dir }, outfile });
  return { command: process.execPath, args: [outfile] };
}

export default async function server(bench) {
  const [xmcp, usual, large] = [
    await xmcpServer(bench),
    await ourProject(bench, 5),
    await ourProject(bench, 200),
  ];
  const memory = [];
  const start = (entry, tools) => async () => (await firstListing(entry, tools)).ms;
  const times = await bench.race(
    {
      async ours() {
        const { ms, megabytes } = await firstListing(usual.entry, 5);
        memory.push(megabytes);
        return ms;
      },
      theirs: start(xmcp, 5),
      unbundled: start(unbundledServer(usual), 5),
      tmcp: start(await smallServer(bench, SMALL_SERVERS.tmcp), 5),
      fastmcp: start(await smallServer(bench, SMALL_SERVERS.fastmcp), 5),
      large: start(large.entry, 200),
      edited() {
        appendFileSync(join(usual.dir, "src/tools/ping.ts"), "// An edit.\n");
        return start(usual.entry, 5)();
      },
    },
    ROUNDS,
  );
  const what = "Generated server, spawn to `tools/list`";
  const own = { against: "our own start", theirs: times.ours };
  const unbundled = { against: "the unbundled SDK", theirs: times.unbundled };
  bench.report({ what, ours: times.ours, ...unbundled, target: 0.55 });
  bench.report({ what: "The same", ...times, against: "xmcp", target: 1 });
  for (const against of Object.keys(SMALL_SERVERS)) {
    bench.report({ what: "The same", ours: times.ours, against, theirs: times[against] });
  }
  bench.report({
    what: "The same, peak memory",
    ours: median(memory),
    against: "the limit",
    theirs: 60,
    target: 1,
    unit: "MB",
  });
  bench.report({ what: "The same with 200 tools", ours: times.large, ...own, target: 2 });
  bench.report({ what: "The same just after an edit", ours: times.edited, ...own, target: 3 });

  let added = 0;
  const add =
    ({ dir }) =>
    () =>
      bench.cli(["add", "tool", `added${added++}`, "--param", "a:string"], { cwd: dir });
  const adding = await bench.race({ ours: add(large), theirs: add(usual) });
  bench.report({ what: "`add tool` beside 200 tools", ...adding, against: "beside 5" });
}
