import { rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { firstListing } from "../first-listing.js";
import { timed } from "../harness.js";

const QUESTIONS = [
  "Where should",
  "Which language",
  "Which example tools",
  "Add anything else",
  "Register it in",
];
const ANSWERING_MS = 5000;
const PYTHON_SERVER = `from mcp.server import MCPServer
server = MCPServer("p")
@server.tool()
def ping() -> str:
    return "pong"
server.run()
`;

export default async function create(bench) {
  /** Times `work` in a new folder and home, with the shared download caches or with empty ones. */
  const afresh = (cache, work) => async () => {
    const cwd = bench.folder();
    const empty = cache === "cold" && {
      npm_config_cache: join(cwd, "npm"),
      UV_CACHE_DIR: join(cwd, "uv"),
    };
    const options = { cwd, env: { ...bench.online, HOME: join(cwd, "home"), ...empty } };
    let own;
    const elapsed = await timed(async () => {
      own = await work(options);
    });
    rmSync(cwd, { recursive: true });
    return typeof own === "number" ? own : elapsed;
  };
  const ours =
    (...flags) =>
    (options) =>
      bench.cli(["demo", "--yes", "--client", "cursor", ...flags], options);

  const peer = join(
    await bench.peer("@modelcontextprotocol/create-server@0.3.1"),
    "node_modules/.bin/create-mcp-server",
  );
  const theirs = async (options) => {
    await bench.exec(peer, ["demo", "-n", "demo", "-d", "A demo"], options);
    await bench.exec("npm", ["install"], { ...options, cwd: join(options.cwd, "demo") });
  };
  const against = "create-server and its install";
  const framework = join(await bench.peer("mcp-framework@0.2.22"), "node_modules/.bin/mcp");
  const byFramework = async (options) => {
    await bench.exec(framework, ["create", "demo", "--no-install"], options);
    const inProject = { ...options, cwd: join(options.cwd, "demo") };
    // Its example does not compile with zod 4.
    await bench.exec("npm", ["install", "zod@3"], inProject);
    await bench.exec("npm", ["run", "build"], inProject);
  };
  const npmAlone = async (options) => {
    await bench.cli(["demo", "--no-install"], options);
    return timed(() => bench.exec("npm", ["ci"], { ...options, cwd: join(options.cwd, "demo") }));
  };
  for (const cache of ["warm", "cold"]) {
    const { asked, npm, ...times } = await bench.race({
      ours: afresh(cache, ours()),
      asked: afresh(cache, (options) => afterLastAnswer(bench, options)),
      theirs: afresh(cache, theirs),
      npm: afresh(cache, npmAlone),
    });
    bench.report({
      what: `Flags to a verified, registered TypeScript server, ${cache} cache`,
      ...times,
      against,
      target: 0.5,
    });
    bench.report({
      what: `Last answer to done, after 5 s of answering, ${cache} cache`,
      ...times,
      ours: asked,
      against,
      target: 0.25,
    });
    bench.report({
      what: `npm ci alone in that project, ${cache} cache`,
      ...times,
      ours: npm,
      against,
    });
  }
  bench.report({
    what: "Flags to a verified, registered TypeScript server, warm cache",
    ...(await bench.race({ ours: afresh("warm", ours()), theirs: afresh("warm", byFramework) }, 3)),
    against: "mcp-framework, its install and its build",
  });

  const tools = bench.folder();
  await bench.exec("python3", ["-m", "pip", "install", "--target", tools, "uv==0.14.0"]);
  const withUv = (work) => (options) =>
    work({
      ...options,
      env: { ...options.env, PATH: join(tools, "bin") + delimiter + bench.env.PATH },
    });
  const byHand = async (options) => {
    const cwd = join(options.cwd, "demo");
    await bench.exec("uv", ["init", "demo"], options);
    await bench.exec("uv", ["add", "mcp"], { ...options, cwd });
    writeFileSync(join(cwd, "server.py"), PYTHON_SERVER);
    await firstListing(
      { command: join(cwd, ".venv/bin/python"), args: [join(cwd, "server.py")] },
      1,
    );
  };
  for (const cache of ["warm", "cold"]) {
    const times = await bench.race({
      ours: afresh(cache, withUv(ours("-l", "python"))),
      theirs: afresh(cache, withUv(byHand)),
    });
    bench.report({
      what: `Flags to a verified, registered Python server, ${cache} cache`,
      ...times,
      against: "uv init, uv add and a start",
      target: 1,
    });
  }

  const size = statSync(bench.tarball).size / 1000;
  bench.report({
    what: "The one package that npx downloads",
    ours: size,
    against: "the limit",
    theirs: 1000,
    target: 1,
    unit: "kB",
  });
}

/** Takes every default at an even pace, in a terminal from util-linux's `script`. */
async function afterLastAnswer(bench, options) {
  const line = 'stty cols 120 rows 50; "$NODE" "$CLI"';
  const env = { ...options.env, NODE: process.execPath, CLI: bench.bin };
  await bench.exec("mkdir", ["-p", join(env.HOME, ".cursor")]);
  const terminal = bench.exec("script", ["-qefc", line, "/dev/null"], {
    ...options,
    env,
    stdin: "pipe",
  });
  let screen = "";
  terminal.stdout.on("data", (text) => {
    screen += text;
  });
  for (const question of QUESTIONS) {
    while (!screen.includes(question) && terminal.exitCode === null) await delay(5);
    await delay(ANSWERING_MS / QUESTIONS.length);
    terminal.stdin.write("\r");
  }
  const elapsed = await timed(() => terminal);
  if (!screen.includes("Registered")) throw new Error(`The prompts did not finish:\n${screen}`);
  return elapsed;
}
