// The parts of `pack` that need nothing installed.

import { existsSync, mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChanges } from "../../src/draft/transaction.ts";
import { productionPackages } from "../../src/languages/typescript/node-modules.ts";
import { checkSize } from "../../src/pack/contents.ts";
import { readMetadata } from "../../src/pack/metadata.ts";
import { draftListing, githubRepository, listedName } from "../../src/pack/registry.ts";
import { userSettings } from "../../src/pack/settings.ts";
import { draftProject } from "../../src/project/new-project.ts";
import { filesIn } from "../../src/util/files.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

function drafted(language, { dir = "/nowhere", description = "Demo" } = {}) {
  const packageManager = language === "python" ? "uv" : "npm";
  const tools = ["read_file_summary", "get_github_repo_info"];
  return draftProject({
    dir,
    language,
    name: "demo-app",
    description,
    tools,
    packageManager,
    platform: "linux",
  });
}

function list(target, listing) {
  draftListing({ target, about: readMetadata(target), settings: userSettings(target) }, listing);
  return JSON.parse(target.draft.read("server.json"));
}

const edit = ({ draft }, path, change) => draft.write(path, change(draft.read(path)));

test("a Python dry run lists the files, without private or ignored ones, and writes nothing", async () => {
  const box = sandbox();
  applyChanges(box.work, drafted("python", { dir: box.work }).draft.changes());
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

test.each([
  ["typescript", "package.json", '"mcpName": "org.new/demo"'],
  ["python", "README.md", "<!-- mcp-name: org.new/demo -->"],
])("%s: a new version keeps what the owner put in server.json", (language, marked, mark) => {
  const target = drafted(language, { description: "A long 🙂 story. ".repeat(20) });
  const bundleUrl = "https://github.com/me/demo/releases/download/v0.1.0/demo-0.1.0.mcpb";
  const first = list(target, { name: "org.old/demo", bundleUrl, sha256: "old" });
  expect([...first.description].length).toBeLessThanOrEqual(100);
  expect(listedName(target)).toBe("org.old/demo");

  const remotes = [{ type: "streamable-http", url: "https://mcp.example.com/mcp" }];
  first.packages[0].environmentVariables[1].isRequired = true;
  target.draft.write(
    "server.json",
    JSON.stringify({ ...first, description: "Mine", remotes }, null, 4),
  );
  edit(target, readMetadata(target).manifest, (text) => text.replace("0.1.0", "0.2.0"));
  expect(list(target, { name: "org.new/demo", sha256: "new" })).toMatchObject({
    name: "org.new/demo",
    description: "Mine",
    version: "0.2.0",
    remotes,
    packages: [
      {
        version: "0.2.0",
        environmentVariables: [
          { name: "GITHUB_API_URL", isSecret: false },
          { name: "GITHUB_TOKEN", isSecret: true, isRequired: true },
        ],
      },
      { identifier: bundleUrl.replaceAll("0.1.0", "0.2.0"), fileSha256: "new" },
    ],
  });
  expect(target.draft.read(marked)).toContain(mark);
  expect(target.draft.read(marked)).not.toContain("org.old");
});

test.each([
  ["https://token@github.com/Me/my.repo.git\n", "Me/my.repo"],
  ["git+ssh://git@github.com/me/repo", "me/repo"],
  ["https://GitHub.com/me/repo/", "me/repo"],
  ["https://notgithub.com/me/repo", undefined],
])("the repository of %j is %s", (address, repository) => {
  expect(githubRepository(address)).toBe(repository);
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
  const target = drafted("typescript", { dir: box.work });
  edit(target, "package.json", (text) => text.replace('"docs",', '"docs", "data/public.pem",'));
  edit(target, ".gitignore", (text) => `${text.replace("dist/", "dist/*")}*.pem\n`);
  applyChanges(box.work, target.draft.changes());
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
    "package.json",
  ]);
});
