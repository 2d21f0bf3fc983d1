import { existsSync, mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { posix } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyChanges } from "../../src/draft/transaction.ts";
import { productionPackages } from "../../src/languages/typescript/node-modules.ts";
import { checkSize } from "../../src/pack/contents.ts";
import { checkForSecrets } from "../../src/pack/leaks.ts";
import { filesIn } from "../../src/util/files.ts";
import { drafted } from "../support/projects.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { addPrivateDocuments, PEM } from "../support/suites/privacy.ts";

describe("a bundle", () => {
  const box = sandbox();
  const check = (content, value) => () =>
    checkForSecrets(new Map([["a.txt", box.write("a.txt", content)]]), [["KEY", value]]);

  test("holds no copy of a key, however it is wrapped or escaped", () => {
    const body = PEM.split("\n").slice(1, -1).join("");
    const separator = fc.constantFrom("\r\n", "\n    ", "\\n", "\\r\\n", '" +\n"', "\n# ", "&#10;");
    const encode = fc.constantFrom(String, JSON.stringify, encodeURIComponent, (text) =>
      Buffer.from(text.replaceAll(/\\[rn]|&#10;/g, "\n"), "utf16le"),
    );
    fc.assert(
      fc.property(fc.integer({ min: 8, max: 90 }), separator, encode, (width, between, encoded) => {
        const wrapped = body.match(new RegExp(`.{1,${width}}`, "g")).join(between);
        expect(check(encoded(wrapped), PEM)).toThrow("would give away a secret");
      }),
      { seed: 2027, numRuns: 100 },
    );
  });

  test("holds no database password, but may hold an ordinary word", () => {
    expect(check("pw: s3cr@t/pw", "postgres://a:s3cr%40t%2Fpw@db/x")).toThrow("give away");
    expect(check("about postgres", "postgres://a:postgres@db/x")).not.toThrow();
    expect(check("my api key", "my-api-key")).not.toThrow();
  });

  test("holds no private document", async () => {
    await succeeds(box.cli(["p", "-l", "python", "--no-install"]));
    addPrivateDocuments(box, "p");
    box.write("p/.gitignore", "");
    const { report } = await succeeds(box.json(["pack", "p", "--dry-run"]));
    expect(report.contents.filter((path) => path.startsWith("docs/"))).toEqual([
      "docs/example.txt",
      "docs/my.environment.txt",
    ]);
  });
});

const withExamples = (language, answers) =>
  drafted(language, { tools: ["read_file_summary", "get_github_repo_info"], ...answers });

const edit = ({ draft }, path, change) => draft.write(path, change(draft.read(path)));

test("a Python dry run lists the files, without private or ignored ones, and writes nothing", async () => {
  const box = sandbox();
  applyChanges(box.work, withExamples("python", { dir: box.work }).draft.changes());
  box.write(".gitignore", "*.pem\n");
  box.write("docs/notes/.gitignore", "draft*\n");
  const left = [
    ".env",
    "src/prod.env",
    "src/key.pem",
    "docs/notes/draft.txt",
    "src/__pycache__/a.pyc",
    "own.txt",
  ];
  for (const file of [...left, "docs/notes/kept.txt"]) box.write(file, "");
  symlinkSync(box.path(".env"), box.path("docs/link"));
  const before = filesIn(box.work);

  const { report } = await succeeds(box.json(["pack", "--dry-run", "--namespace", "com.acme"]));
  expect(report.contents).toEqual(expect.arrayContaining(["src/launch.py", "docs/notes/kept.txt"]));
  expect(report.contents.filter((file) => [...left, "docs/link"].includes(file))).toEqual([]);
  expect(report.files.map(({ path }) => path)).toEqual(["README.md", "server.json"]);
  expect(filesIn(box.work)).toEqual(before);

  expect((await box.cli(["pack", "-o", "README.md"])).exitCode).toBe(2);
  box.write("server.json", '{"port": 80}');
  expect((await box.cli(["pack"])).stderr).toContain("is not a registry entry");
});

test("a bundle past the limit is refused, with its largest file", () => {
  const file = sandbox().write("huge.bin", "");
  truncateSync(file, 513 * 2 ** 20);
  expect(() => checkSize(new Map([["docs/huge.bin", file]]))).toThrow(
    expect.objectContaining({ code: "bundle-too-large", evidence: "513 MB  docs/huge.bin" }),
  );
});

test("each package in a bundle finds the version that it found in a pnpm-like store", () => {
  const names = ["a", "b", "@s/c", "d"];
  const pick = fc.tuple(...names.map(() => fc.constantFrom(undefined, 1, 2)));
  fc.assert(
    fc.property(fc.array(pick, { minLength: 9, maxLength: 9 }), (picks) => {
      const box = sandbox();
      const modules = (name, version) =>
        box.path(`store/${names.indexOf(name)}-${version}/node_modules`);
      const wanted = new Map();
      const install = (folder, siblings, versions, after) => {
        const needs = names.flatMap((name, n) =>
          n > after && versions[n] ? [[name, versions[n]]] : [],
        );
        box.write(
          `${folder}/package.json`,
          JSON.stringify({ dependencies: Object.fromEntries(needs) }),
        );
        wanted.set(
          folder,
          needs.map(([name, version]) => [name, `${modules(name, version)}/${name}`]),
        );
        for (const [name, real] of wanted.get(folder)) {
          mkdirSync(posix.dirname(`${siblings}/${name}`), { recursive: true });
          if (!existsSync(`${siblings}/${name}`))
            symlinkSync(real, `${siblings}/${name}`, "junction");
        }
      };
      for (const [n, name] of names.entries())
        for (const version of [1, 2])
          install(
            `${modules(name, version)}/${name}`,
            modules(name, version),
            picks[n * 2 + version],
            n,
          );
      install(box.path("app"), box.path("app/node_modules"), picks[0], -1);

      const placed = productionPackages(box.path("app"));
      const resolve = (from, name) =>
        placed.get(posix.join(from, "node_modules", name)) ??
        (from === "." ? undefined : resolve(posix.dirname(from), name));
      for (const [path, folder] of [[".", box.path("app")], ...placed])
        for (const [name, real] of wanted.get(folder)) expect(resolve(path, name)).toBe(real);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test("a TypeScript bundle leaves out what Git ignores, unless package.json names it", async () => {
  const box = sandbox();
  const project = withExamples("typescript", { dir: box.work });
  edit(project, "package.json", (text) => text.replace('"docs",', '"docs", "data/public.pem",'));
  edit(project, ".gitignore", (text) => `${text.replace("dist/", "dist/*")}*.pem\n`);
  applyChanges(box.work, project.draft.changes());
  box.write("docs/.gitignore", "!kept.pem\n");
  for (const file of ["docs/private.pem", "docs/kept.pem", "data/public.pem", "dist/stdio.js"])
    box.write(file, "");
  const { report } = await succeeds(box.json(["pack", "--dry-run"]));
  expect(report.contents).toEqual([
    "README.md",
    "data/public.pem",
    "dist/stdio.js",
    "docs/example.txt",
    "docs/kept.pem",
    "launch.js",
    "launcher.js",
    "package.json",
  ]);
});
