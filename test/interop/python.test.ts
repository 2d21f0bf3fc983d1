import { renameSync, rmSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { ERAS, withServer } from "../support/mcp.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import {
  AWKWARD_TEXT,
  addSampleDocuments,
  checkExampleTools,
  registeredEntries,
} from "../support/suites/examples.ts";
import { checkGrownServer, checkSecrets, growProject } from "../support/suites/growth.ts";
import { uv, withPath } from "./support.ts";

async function passesOwnChecks(box, cwd) {
  const folder = process.platform === "win32" ? ".venv/Scripts" : ".venv/bin";
  const run = (program, ...args) =>
    succeeds(box.exec(box.path(cwd, folder, "python"), ["-m", program, ...args], { cwd }));
  await Promise.all([
    run("pytest"),
    run("mypy"),
    run("ruff", "check"),
    run("ruff", "format", "--check"),
  ]);
}

test.each(["uv", "pip"])("the main job, with %s", async (manager) => {
  const box = sandbox(withPath(await uv()));
  const dir = box.path("é $x/my tools");
  const flags = [
    "--yes",
    "-l",
    "python",
    "--tools",
    "all",
    "--description",
    AWKWARD_TEXT,
    ...(manager === "pip" ? ["--package-manager", "pip"] : []),
  ];
  const { report } = await succeeds(
    box.json([dir, ...flags, "--client", "claude-desktop,claude-code,cursor"]),
  );
  expect(report.packageManager).toBe(manager);
  await passesOwnChecks(box, dir);
  if (manager === "uv")
    await succeeds(box.exec("uv", ["run", "pytest", "-k", "ping"], { cwd: dir }));
  addSampleDocuments(box, dir);
  const entries = registeredEntries(box, report, "my-tools");
  for (const entry of entries) expect(entry.command.startsWith(box.path(dir, ".venv"))).toBe(true);
  for (const era of ERAS) await checkExampleTools(entries[0], dir, era);
  await withServer(report.entry, ({ client }) =>
    expect(client.getServerVersion().description).toBe(AWKWARD_TEXT),
  );
});

test("both languages list the same tools", async () => {
  const box = sandbox(withPath(await uv()));
  const listed = async (language) => {
    const { report } = await succeeds(box.json([language, "-l", language, "--tools", "all"]));
    const tools = await withServer(report.entry, (server) => server.tools);
    // Left out: how each library spells the same thing, and where a docstring's lines end.
    const plain = (schema) =>
      JSON.parse(JSON.stringify(schema), (key, value) => {
        if (
          ["$schema", "$defs", "additionalProperties"].includes(key) ||
          Math.abs(value) === Number.MAX_SAFE_INTEGER
        )
          return undefined;
        return value?.$ref ? plain(schema.$defs[value.$ref.split("/").pop()]) : value;
      });
    return tools
      .map((tool) => ({
        ...tool,
        description: tool.description.replaceAll("\n", " "),
        inputSchema: plain(tool.inputSchema),
        outputSchema: plain(tool.outputSchema),
      }))
      .sort((a, b) => a.name.localeCompare(b.name));
  };
  expect(await listed("python")).toEqual(await listed("typescript"));
});

describe("a project named after a module", () => {
  test.each(["mcp", "json"])("%s, with no tools, hides nothing", async (name) => {
    const box = sandbox(withPath(await uv()));
    const { report } = await succeeds(box.json([name, "-l", "python", "--tools", "none"]));
    expect(report).toMatchObject({ name, verified: true });
    await passesOwnChecks(box, name);
  });
});

test("a moved project's tests still run", async () => {
  const box = sandbox(withPath(await uv()));
  box.write("../home/.config/uv/uv.toml", "[pip]\nrequire-hashes = true\n");
  await succeeds(box.cli(["p", "-l", "python", "--tools", "none"]));
  renameSync(box.path("p"), box.path("moved"));
  const { stdout } = await box.exec("uv", ["run", "pytest"], { cwd: "moved" });
  expect(stdout).toMatch(/2 passed in/);
});

test("without uv, pip is the default", async () => {
  const box = sandbox();
  const PATH = box.path("nothing") + delimiter;
  const { report } = await succeeds(
    box.json(["p", "-l", "python", "--no-install"], { env: { PATH } }),
  );
  expect(report.packageManager).toBe("pip");
});

test("an unreachable index is named, and the files are kept", async () => {
  const box = sandbox(withPath(await uv()));
  const env = { UV_DEFAULT_INDEX: "http://127.0.0.1:9/simple", UV_HTTP_RETRIES: "0" };
  const { report } = await box.json(["p", "-l", "python"], { env });
  expect(report.error).toMatchObject({
    code: "registry-unreachable",
    hint: expect.stringContaining("uv sync"),
  });
  expect(box.exists("p/src/launch.py")).toBe(true);
});

test("a Python project grows, keeps stdout clean and logs a crash with its line", async () => {
  const box = sandbox(withPath(await uv()));
  const { report } = await succeeds(box.json(["my-p", "-l", "python", "--tools", "ping"]));
  await growProject(box, "my-p");
  await passesOwnChecks(box, "my-p");
  await checkGrownServer(report.entry);

  box.write(
    "my-p/src/my_p/tools/reveal.py",
    `import logging, os
from ..server import server
from ..settings import require_setting
print("at import")
@server.tool()
def reveal(name: str) -> dict[str, str]:
    print("in a call", os.environ["API_KEY"], end=""); logging.warning("seen", extra={"items": [1, None, {"key": require_setting("API_KEY")}]})
    if name == "crash":
        raise ValueError("bad key", require_setting("API_KEY"))
    return {"hex": (require_setting(name) if name.endswith("_KEY") else os.environ[name]).encode().hex()}
`,
  );
  await checkSecrets(box, "my-p", report.entry);
  await withServer(report.entry, async ({ error, stderr }) => {
    expect(await error("reveal", { name: "crash" })).toMatch(/^Internal error/);
    await expect.poll(stderr).toMatch(/reveal\.py\\", line 9.*bad key.*\[redacted\]/);
    expect(stderr()).toContain('"items": [1, null, {"key": "[redacted]"}]');
    expect(stderr()).not.toContain("#e");
  });
  box.write("my-p/src/my_p/tools/twin.py", box.read("my-p/src/my_p/tools/ping.py"));
  expect((await box.cli(["doctor", "./my-p"])).stdout).toContain('Two tools are called "ping"');
  rmSync(box.path("my-p/src/my_p/tools/twin.py"));

  const { report: diagnosis } = await box.json(["doctor", "my-p"]);
  expect(
    diagnosis.findings.map(({ code }) => code).filter((code) => code.includes("stdout")),
  ).toEqual([]);
});
