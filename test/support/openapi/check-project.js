import { createRequire } from "node:module";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { CHECKOUT } from "../packed-cli.js";

/** The doctor's rules, built here since plain Node 20 cannot import TypeScript. */
const { outputFiles } = buildSync({
  entryPoints: [join(CHECKOUT, "src/doctor/rules/tool.ts")],
  bundle: true,
  write: false,
  format: "cjs",
  platform: "node",
});
const rules = { exports: {} };
new Function("module", "require", outputFiles[0].text)(rules, createRequire(import.meta.url));

const essence = (name) => name.replace(/[_-]/g, "");

export async function listTools(entry) {
  const client = new Client({ name: "check", version: "1.0.0" });
  try {
    await client.connect(
      new StdioClientTransport({ ...entry, stderr: "ignore", maxBufferSize: 2 ** 28 }),
      { timeout: 300_000 },
    );
    return (await client.listTools(undefined, { timeout: 300_000 })).tools;
  } finally {
    await client.close();
  }
}

/**
 * What is wrong with each tool of a generated project, by its name. A sound one passes the type
 * check and the linter, is listed, meets the doctor's rules, and passes its own test.
 */
export async function checkProject(exec, { dir, language, entry, tools }) {
  const faults = new Map();
  const blameAll = (fault) => new Map(tools.map((tool) => [tool, fault]));
  let listed;
  try {
    listed = await listTools(entry);
  } catch (error) {
    return blameAll(`the server does not list its tools: ${error.message}`);
  }
  const names = new Set(listed.map(({ name }) => name));
  for (const tool of tools) if (!names.has(tool)) faults.set(tool, "is not listed");
  for (const { tool, message } of rules.exports.checkTools(listed)) faults.set(tool, message);

  const python = (...args) => [entry.command, ["-m", ...args]];
  const checks =
    language === "python"
      ? [
          python("mypy"),
          python("ruff", "check", "--output-format=concise"),
          python("pytest", "-q", "--tb=no"),
        ]
      : [
          ["npm", ["run", "typecheck"]],
          [
            "npm",
            [
              "run",
              "lint",
              "--",
              "--reporter=github",
              "--error-on-warnings",
              "--max-diagnostics=none",
            ],
          ],
          ["npm", ["test"]],
        ];
  const byEssence = new Map(tools.map((tool) => [essence(tool), tool]));
  for (const [command, args] of checks) {
    const { exitCode, all } = await exec(command, args, { cwd: dir });
    if (exitCode === 0) continue;
    const blamed = all.split("\n").flatMap((line) => {
      const [, file, test] =
        line.match(
          /^(?! ).*?(?:tools\/|tests\/(?:test_)?)([\w-]+)\.|^(?:not ok \d+ -|✖) (\w+) sends/,
        ) ?? [];
      const stem = essence(file ?? test ?? "");
      const tool = byEssence.get(stem) ?? byEssence.get(stem.replace(/tool$/, ""));
      return tool ? [[tool, line]] : [];
    });
    if (blamed.length === 0) return blameAll(`${args.join(" ")} fails: ${all.slice(-600)}`);
    for (const [tool, line] of blamed) faults.set(tool, line);
  }
  return faults;
}
