import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listTools } from "../../test/support/openapi/check-project.js";
import { median, timed } from "../harness.js";

const FORTY = 40;

export default async function openapi(bench) {
  const modules = join(
    await bench.peer("openapi-mcp-generator@4.0.1", "@octokit/openapi@24.0.0"),
    "node_modules",
  );
  const document = join(modules, "@octokit/openapi/generated/api.github.com.json");
  const ids = Object.values(JSON.parse(readFileSync(document, "utf8")).paths)
    .flatMap(Object.values)
    .flatMap(({ operationId }) => operationId ?? []);
  /** Spread over the document, so that each size has tools of every kind. */
  const some = (count) =>
    Array.from({ length: count }, (_, n) => ids[Math.floor((n * ids.length) / count)]);

  const work = bench.folder();
  const [out, meter, peak] = ["shop", "meter.cjs", "peak"].map((name) => join(work, name));
  writeFileSync(
    meter,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  const creating = (count) => [
    ...[bench.bin, "create", out, "--no-git", "--from-openapi", document, "--allow-writes"],
    ...["--max-tools", String(count), "--include", some(count).join(",")],
  ];
  const peaks = { ours: [], theirs: [] };
  const run =
    (args, { tools, peaks = [] }) =>
    async () => {
      rmSync(out, { recursive: true, force: true });
      const elapsed = await timed(() => bench.exec(process.execPath, ["-r", meter, ...args]));
      const written = readdirSync(join(out, tools ? "src/tools" : "src")).length;
      if (tools ? written !== tools : written === 0)
        throw new Error(`${args[0]} wrote ${written} files`);
      peaks.push(Number(readFileSync(peak, "utf8")) / 1024);
      return elapsed;
    };
  const ours = (tools, peaks) => run([...creating(tools), "--no-install"], { tools, peaks });

  const what = `${FORTY} tools from GitHub's 13 MB document`;
  const against = "openapi-mcp-generator";
  const times = await bench.race({
    ours: ours(FORTY, peaks.ours),
    theirs: run([join(modules, ".bin", against), "-i", document, "-o", out], {
      peaks: peaks.theirs,
    }),
  });
  bench.report({ what, ...times, against, target: 0.5 });
  const memory = { what: `${what}, peak memory`, ours: median(peaks.ours), unit: "MB" };
  bench.report({ ...memory, against, theirs: median(peaks.theirs) });
  bench.report({ ...memory, against: "the limit", theirs: 500, target: 1 });

  // Reading the document costs the same at any size, and would hide the growth.
  const sizes = await bench.race({ one: ours(1), hundred: ours(100), thousand: ours(1000) });
  bench.report({ what: "100 tools from it", ours: sizes.hundred });
  bench.report({ what: "1,000 tools from it", ours: sizes.thousand });
  bench.report({
    what: "Each further tool, among 1,000",
    ours: (sizes.thousand - sizes.one) / 999,
    against: "among 100",
    theirs: (sizes.hundred - sizes.one) / 99,
    target: 1.25,
  });

  for (const count of [FORTY, 400]) {
    rmSync(out, { recursive: true, force: true });
    const { stdout } = await bench.exec(process.execPath, [...creating(count), "--json"], {
      env: bench.online,
    });
    const start = await bench.race({ ours: () => listTools(JSON.parse(stdout).entry) });
    bench.report({ what: `Start a TypeScript server and list its ${count} tools`, ...start });
  }
}
