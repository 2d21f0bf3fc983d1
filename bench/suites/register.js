import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { median, timed } from "../harness.js";

/** Like a long-used ~/.claude.json: many projects, each with its history of prompts. */
function claudeState(megabytes) {
  const history = Array.from({ length: 100 }, (_, index) => ({
    display: `Why does test ${index} fail? → ${"It passed before the last change. ".repeat(3)}`,
    pastedContents: {},
  }));
  const project = { allowedTools: [], history, mcpServers: {}, hasTrustDialogAccepted: true };
  const size = Buffer.byteLength(JSON.stringify({ projects: { project } }, null, 2));
  const paths = Array.from({ length: (megabytes * 2 ** 20) / size }, (_, n) => `/code/app-${n}`);
  const projects = Object.fromEntries(paths.map((path) => [path, project]));
  return JSON.stringify({ projects, mcpServers: { other: { command: "other" } } }, null, 2);
}

export default async function register(bench) {
  const peer = join(await bench.peer("add-mcp@2.4.0"), "node_modules/.bin/add-mcp");
  const home = bench.folder();
  const [script, meter, peak] = ["server.js", "meter.cjs", "peak"].map((name) => join(home, name));
  writeFileSync(script, "");
  writeFileSync(
    meter,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  const node = (...args) => bench.exec(process.execPath, args, { env: { HOME: home } });
  const installs = (client) => ({
    ours: [
      bench.bin,
      "install",
      "--name",
      "demo",
      "--client",
      client,
      "--no-verify",
      "--",
      process.execPath,
      script,
    ],
    theirs: [peer, process.execPath, "--args", script, "--name", "demo", "-a", client, "-g", "-y"],
  });

  /** Times one run on a fresh copy of the file, and checks that the entry is there afterwards. */
  const installing = (file, content, args) => async () => {
    rmSync(join(home, ".local"), { recursive: true, force: true });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    const elapsed = await timed(() => node(...args));
    if (!readFileSync(file).includes('"demo"')) throw new Error(`${args[0]} wrote no entry`);
    return elapsed;
  };

  const small = JSON.stringify({ mcpServers: { other: { command: "other" } } }, null, 2);
  const cursor = join(home, ".cursor", "mcp.json");
  const { ours, theirs } = installs("cursor");
  const other = join(await bench.peer("install-mcp@1.10.2"), "node_modules/.bin/install-mcp");
  const byOther = [
    other,
    `${process.execPath} ${script}`,
    "--name",
    "demo",
    "--client",
    "cursor",
    "-y",
  ];
  const quick = [
    [
      "install --no-verify",
      installing(cursor, small, ours),
      installing(cursor, small, byOther),
      { against: "install-mcp" },
    ],
    ["install --no-verify", installing(cursor, small, ours), installing(cursor, small, theirs)],
    ["list", () => node(bench.bin, "list"), () => node(peer, "list", "-g")],
    ["--help", () => node(bench.bin, "--help"), () => node(peer, "--help")],
  ];
  for (const [what, ours, theirs, more = { target: 1 }] of quick) {
    const times = await bench.race({ bare: () => node("-e", ""), ours, theirs }, 21);
    bench.report({
      what: `\`${what}\`, above bare Node`,
      ours: times.ours - times.bare,
      against: "add-mcp",
      theirs: times.theirs - times.bare,
      ...more,
    });
  }

  const state = join(home, ".claude.json");
  const large = claudeState(20);
  const peaks = { ours: [], theirs: [] };
  const metered = (who) => async () => {
    const elapsed = await installing(state, large, [
      "-r",
      meter,
      ...installs("claude-code")[who],
    ])();
    peaks[who].push(Number(readFileSync(peak, "utf8")) / 1024);
    return elapsed;
  };
  const times = await bench.race({ ours: metered("ours"), theirs: metered("theirs") });
  const what = "Install into a 20 MB ~/.claude.json";
  bench.report({ what, ...times, against: "add-mcp", target: 0.5 });
  const memory = { what: `${what}, peak memory`, ours: median(peaks.ours), unit: "MB" };
  bench.report({ ...memory, against: "add-mcp", theirs: median(peaks.theirs) });
  bench.report({ ...memory, against: "the limit", theirs: 300, target: 1 });

  writeFileSync(state, claudeState(130));
  const refusal = await bench.race({
    ours: () =>
      node(...installs("claude-code").ours).then(
        () => Promise.reject(new Error("A file past the limit was accepted")),
        (error) => error.stderr.includes("larger than 128 MB") || Promise.reject(error),
      ),
  });
  bench.report({ what: "Refuse a 130 MB ~/.claude.json", ...refusal });
}
