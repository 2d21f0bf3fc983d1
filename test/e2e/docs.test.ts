// Keeps the manual's commands, flags, scripts and links true.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/program.ts";
import { filesIn } from "../../src/util/files.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox, succeeds } from "../support/sandbox.ts";

const read = (path) => readFileSync(join(CHECKOUT, path), "utf8");
const markdownIn = (folder) =>
  filesIn(join(CHECKOUT, folder))
    .filter((file) => /\.md(\.hbs)?$/.test(file))
    .map((file) => `${folder}/${file}`);
const manual = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...markdownIn("docs")];
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

/** The flags of each command, such as `install` or `add tool`, as its help lists them. */
const flagsOf = new Map();

beforeAll(async () => {
  const box = sandbox();
  const learn = async (name) => {
    const { stdout } = await succeeds(box.cli([...name.split(" "), "--help"]));
    flagsOf.set(name, flagsIn(stdout.match(/^ {2}-.*?(?= {2}|$)/gm).join(" ")));
    const parts = stdout.split("\nCommands:\n")[1]?.match(/(?<=^ {2})\w+/gm) ?? [];
    await Promise.all(parts.map((part) => learn(`${name} ${part}`)));
  };
  await Promise.all(Object.keys(COMMANDS).map(learn));
});

test("every command line that is shown uses flags that its command has", () => {
  const lines = [...manual, ...markdownIn("templates")].flatMap((page) =>
    [
      ...read(page)
        .replaceAll("\\\n", "")
        .matchAll(/(?:^|`|\S=\S+ )create-mcp-server ([^`#\n]*)/gm),
    ].map(([, line]) => [page, line]),
  );
  expect(lines.length).toBeGreaterThan(20);
  for (const [page, line] of lines) {
    const [first, second] = line.split(" ");
    const command = [`${first} ${second}`, first].find((name) => flagsOf.has(name)) ?? "create";
    const unknown = flagsIn(line.split(/ "?--"? /)[0]).filter(
      (flag) => !flagsOf.get(command).includes(flag),
    );
    expect([page, line, unknown]).toEqual([page, line, []]);
  }
});

test("every command and flag is in the manual, and every flag in its tables exists", () => {
  const text = manual.map(read).join("\n");
  const real = new Set([...flagsOf.values()].flat());
  expect(
    [...flagsOf.keys()].filter((name) => !new RegExp(`(\`|server )${name}\\b`).test(text)),
  ).toEqual([]);
  expect([...real].filter((flag) => flag !== "--help" && !flagsIn(text).includes(flag))).toEqual(
    [],
  );
  expect(flagsIn(text.match(/^\| `--.*?\|/gm).join(" ")).filter((flag) => !real.has(flag))).toEqual(
    [],
  );
});

test("the scripts and links that the manual names are there", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const anchorsOf = (page) =>
    read(page)
      .match(/(?<=^#+ ).*/gm)
      .map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  for (const page of ["docs/development.md", "docs/performance.md"]) {
    for (const [, script] of read(page).matchAll(/npm run ([\w:-]+)/g))
      expect(scripts).toHaveProperty([script]);
  }
  for (const page of manual) {
    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect([page, path, existsSync(join(CHECKOUT, target))]).toEqual([page, path, true]);
      if (anchor) expect(anchorsOf(target)).toContain(anchor);
    }
  }
});

test("the files that CONTRIBUTING.md says to copy or edit are there", () => {
  const paths = read("CONTRIBUTING.md").match(/(?<=`)(src|test|docs)\/[a-z/.-]+(?=`)/g);
  expect(paths.length).toBeGreaterThan(10);
  expect(paths.filter((path) => !existsSync(join(CHECKOUT, path)))).toEqual([]);
});
