// `add setting`, `add ci` and `remove`, checked by the project's own tools and by actionlint.

import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { condaTool, uv, withPath } from "./support.ts";

const actionlint = async () => join(await condaTool("actionlint=1.7.12"), "actionlint");

test.each([
  ["npm", "npm ci"],
  ["pnpm", "pnpm install --frozen-lockfile"],
  ["yarn", "yarn install --immutable"],
  ["bun", "bun install --frozen-lockfile"],
  ["uv", "uv sync"],
  ["pip", ".venv/bin/python -m pip install -e . --group dev"],
])(
  "actionlint accepts the workflow for %s, at the top and in a subfolder",
  async (manager, install) => {
    const box = sandbox();
    const create = ["--package-manager", manager, "--no-install", "--with", "ci"];
    await succeeds(box.cli(["top", ...create]));
    await succeeds(box.cli(["top/my servers/a: b", ...create]));
    const files = ["ci.yml", "ci-my-servers-a-b.yml"].map(
      (file) => `top/.github/workflows/${file}`,
    );
    await succeeds(box.exec(await actionlint(), files));
    const { permissions, jobs } = load(box.read(files[1]));
    expect(permissions).toEqual({ contents: "read" });
    expect(jobs.check.defaults.run["working-directory"]).toBe("my servers/a: b");
    expect(jobs.check.steps).toContainEqual({ run: install });

    box.write(files[1], `${box.read(files[1])}# Edited.\n`);
    const again = await succeeds(box.json(["add", "ci", "--dir", "top/my servers/a: b"]));
    expect(again.report.files).toEqual([]);
  },
);

const AWKWARD = 'a=b */ """ \\ "quoted"';

test.each(["npm", "uv"])(
  "the workflow's steps pass as a project of %s grows and shrinks",
  async (manager) => {
    const box = sandbox(withPath(await uv()));
    const cli = (...args) => succeeds(box.cli(args, { cwd: "my-p" }));
    await succeeds(
      box.cli(["my-p", "--tools", "all", "--with", "ci", "--package-manager", manager]),
    );
    const { steps } = load(box.read("my-p/.github/workflows/ci.yml")).jobs.check;
    const commands = steps.flatMap(({ run }) => run ?? []);
    const run = (lines) => succeeds(box.exec("sh", ["-ec", lines.join("\n")], { cwd: "my-p" }));

    await cli(
      "add",
      "setting",
      "greeting",
      "--default",
      'say "hi" # twice',
      "--description",
      AWKWARD,
    );
    await cli("add", "tool", "shout", "--param", "text:string");
    await cli("add", "prompt", "review");
    await cli("remove", "tool", "read_file_summary");
    await cli("remove", "tool", "get_github_repo_info");
    expect(box.exists("my-p/docs/example.txt")).toBe(true);
    await run(commands);

    await cli("add", "secret", "SHOP_KEY", "--description", "From the dashboard");
    await cli("remove", "prompt", "review");
    for (const name of "shout search_documents ping weather add_numbers word_count divide".split(
      " ",
    ))
      await cli("remove", "tool", name);
    expect(box.exists("my-p/docs")).toBe(false);
    expect(box.read("my-p/README.md")).not.toMatch(/Example tool|docs\//);
    await run(commands.slice(-3));

    const { report } = await succeeds(box.json(["pack", "my-p", "--dry-run"]));
    expect(report.settings).toEqual([
      { name: "GREETING", secret: false, description: `GREETING: ${AWKWARD}` },
      { name: "SHOP_KEY", secret: true, description: "From the dashboard" },
    ]);
  },
);
