// Upgrades of the projects that version 0.1.0 made, through the packed CLI.

import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { filesIn } from "../../../src/util/files.ts";
import { unpackRelease } from "../fixtures.ts";
import { sandbox, succeeds } from "../sandbox.ts";

const LAYOUTS = {
  typescript: {
    checks: ["npm run lint -- --error-on-warnings", "npm run typecheck", "npm test"],
    settings: "src/settings.ts",
    field: "  LIMIT: z.coerce.number().default(5), // Mine.",
    obsolete: "launcher",
    core: "src/settings.ts",
    comment: "// Mine.",
    tool: "src/tools/ping.ts",
    // Stands for any code that the newer plumbing breaks.
    breaks:
      'import { existsSync } from "node:fs";\nif (existsSync(`${import.meta.dirname}/../launcher.js`)) throw new Error("Too new");',
  },
  python: {
    checks: ["uv run ruff check", "uv run mypy", "uv run pytest"],
    settings: "src/shop_tools/settings.py",
    field: "    LIMIT: int = 5  # Mine.",
    obsolete: "src/shop_tools/toolkit.py",
    core: "src/shop_tools/settings.py",
    comment: "# Mine.",
    tool: "src/shop_tools/tools/ping.py",
    breaks:
      'import os\nassert not os.path.exists(os.path.dirname(__file__) + "/../lifecycle.py"), "Too new"',
  },
};

const NOT_OURS = /^(node_modules|dist|\.venv|\..*_cache|uv\.lock)$/;

function oldProject(language, env) {
  const box = sandbox(env);
  unpackRelease(box, language);
  const at = (path) => `shop-tools/${path}`;
  return {
    ...box,
    run: (...args) => box.json(args, { cwd: "shop-tools" }),
    text: (path) => box.read(at(path)),
    has: (path) => box.exists(at(path)),
    edit: (path, change) => box.write(at(path), change(box.read(at(path)))),
    remove: (path) => rmSync(box.path(at(path))),
    snapshot: () =>
      readdirSync(box.path("shop-tools"), { withFileTypes: true })
        .filter(({ name }) => !NOT_OURS.test(name))
        .flatMap((entry) =>
          entry.isFile()
            ? entry.name
            : filesIn(box.path(at(entry.name))).map((file) => `${entry.name}/${file}`),
        )
        .filter((path) => !path.includes("__pycache__"))
        .map((path) => [path, box.read(at(path))]),
  };
}

export function upgradeSuite(language, env = async () => ({})) {
  const layout = LAYOUTS[language];
  const tools = ["get_order", "list_orders", "ping"];

  test("an unedited project gets every fix, keeps its settings, and passes its own checks", async () => {
    const box = oldProject(language, await env());
    box.edit(layout.settings, (text) => text.replace(/^ +LOG_LEVEL:.*/m, `$&\n${layout.field}`));
    const codes = async () => JSON.stringify((await box.run("doctor", ".")).report);
    const earlier = box.snapshot();
    const dryRun = await succeeds(box.run("upgrade", "--dry-run"));
    expect(box.snapshot()).toEqual(earlier);
    expect(await codes()).toContain("project-outdated");

    const { report, all } = await succeeds(box.run("upgrade"));
    expect(report).toMatchObject({ files: dryRun.report.files, kept: [], newToken: true });
    expect(report.tools.toSorted()).toEqual(tools);
    expect(box.has(layout.obsolete)).toBe(false);
    expect(box.text(layout.settings)).toContain(layout.field);
    expect(box.text(layout.settings)).toContain("DB_URL");
    expect(box.text(".gitignore")).toContain("*.env");
    expect(all).not.toContain(box.text(".env").match(/MCP_AUTH_TOKEN=\W?(\w{64})/)[1]);
    // A test that read .env would fail on this.
    box.edit(".env", (text) => `${text}LIMIT=many\n`);
    for (const [command, ...args] of layout.checks.map((line) => line.split(" ")))
      await succeeds(box.exec(command, args, { cwd: "shop-tools" }));
    box.edit(".env", (text) => text.replace("LIMIT=many\n", ""));

    expect((await succeeds(box.run("upgrade"))).report.files).toEqual([]);
    expect(await codes()).not.toContain("project-outdated");
    const { report: again } = await succeeds(box.run("add", "openapi", "../shop.json"));
    expect(again.openapi.kept).toEqual([]);
  });

  test("an edited file stays, with the old files that it imports, until it is moved away", async () => {
    const box = oldProject(language, await env());
    box.edit(layout.core, (text) => `${layout.comment}\n${text}`);
    const edited = box.text(layout.core);
    const { stdout, stderr } = await succeeds(box.cli(["upgrade", "shop-tools"]));
    // The newer HTTP server reads one more setting.
    const added = /^ +MCP_ALLOW_UNAUTHENTICATED:.*\n/m;
    expect(box.text(layout.core).replace(added, "")).toBe(edited);
    expect(stdout).toContain(`-${layout.comment}`);
    expect(stderr).toMatch(/Upgraded, except for \d files?/);
    expect((await succeeds(box.run("upgrade"))).report.files).toEqual([]);
  });

  test("everything is undone if the server no longer answers", async () => {
    const box = oldProject(language, await env());
    box.edit(layout.tool, (text) => `${text}\n${layout.breaks}\n`);
    const earlier = box.snapshot();
    const { report, exitCode } = await box.run("upgrade");
    expect([exitCode, report.error.code]).toEqual([1, "upgrade-undone"]);
    expect(JSON.stringify(report.error)).toContain("Too new");
    expect(box.snapshot()).toEqual(earlier);
    await succeeds(box.run("call", "ping"));
  });
}
