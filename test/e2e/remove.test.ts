import { describe, expect, test } from "vitest";
import { filesIn } from "../../src/util/files.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

const LANGUAGES = {
  typescript: {
    ping: "src/tools/ping.ts",
    importer: ["src/mine.ts", 'import { ping } from "./features.ts";\n'],
    second: 'export const pong = defineTool({ name: "pong" });\n',
    comment: "// Mine.\n",
  },
  python: {
    ping: "src/my_p/tools/ping.py",
    importer: ["src/my_p/mine.py", "from .tools import (\n    ping,\n)\n"],
    second: "@server.tool()\ndef pong() -> None: ...\n",
    comment: "# Mine.\n",
  },
};

async function project(language, ...flags) {
  const box = sandbox();
  await succeeds(
    box.cli([".", "--name", "my-p", "-l", language, "--no-install", "--no-git", ...flags]),
  );
  return box;
}

describe.each(Object.entries(LANGUAGES))("%s", (language, { ping, importer, second, comment }) => {
  test("an edited, shared or imported file is not deleted unasked", async () => {
    const box = await project(language, "--tools", "ping");
    const remove = async (...flags) =>
      (await box.json(["remove", "tool", "Ping", ...flags])).report;
    const text = box.read(ping);
    box.write(ping, text + second);
    expect((await remove("--force")).error.evidence).toContain("also defines the tool pong");
    box.write(ping, text + comment);
    box.write(...importer);
    expect((await remove("--force")).error.evidence).toContain(`is imported by ${importer[0]}`);
    box.write(importer[0], "");
    expect((await remove("--yes")).error.code).toBe("file-edited");
    const dryRun = await succeeds(box.cli(["remove", "tool", "ping", "--dry-run"]));
    expect([dryRun.stdout, box.exists(ping)]).toEqual([
      expect.stringContaining(`-${comment}`),
      true,
    ]);
    expect((await remove("--force")).edited).toEqual([ping]);
    expect(filesIn(box.work).filter((path) => /\bping|_ping/.test(path))).toEqual([]);
  });
});

test("an example's resource stays while it serves its owner's documents", async () => {
  const box = await project("typescript");
  box.write("docs/mine.md", "Mine");
  const { report } = await succeeds(box.json(["remove", "tool", "read_file_summary"]));
  expect(report.notes).toContain("The resource documents stays: docs/ holds documents of yours.");
  expect(box.exists("src/documents.ts")).toBe(true);
});

test("add openapi brings a removed tool back only when asked", async () => {
  const box = await project("typescript", "--tools", "none");
  const paths = { "/a": { get: { operationId: "one" } }, "/b": { get: { operationId: "two" } } };
  box.write("api.json", JSON.stringify({ openapi: "3.0.0", paths }));
  const add = async (...flags) => {
    await succeeds(box.cli(["add", "openapi", "api.json", ...flags]));
    return filesIn(box.path("src/tools")).sort();
  };
  await add();
  await succeeds(box.cli(["remove", "tool", "one"]));
  expect(await add()).toEqual(["two.ts"]);
  expect(await add("--include", "GET /a")).toEqual(["one.ts", "two.ts"]);
});

test("remove SERVER points to uninstall", async () => {
  const { exitCode, stderr } = await sandbox().cli(["remove", "shop", "--client", "cursor"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("uninstall shop")]);
});
