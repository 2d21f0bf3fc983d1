// `add http` and `add docker` on projects that their owners have changed. Nothing is installed.

import { rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { addDocker } from "../../src/addons/docker.ts";
import { addHttp } from "../../src/addons/http.ts";
import { addItem } from "../../src/config/toml-splice.ts";
import { applyChanges } from "../../src/draft/transaction.ts";
import { draftProject } from "../../src/project/new-project.ts";
import { openGenerated } from "../../src/project/open.ts";
import { declareSetting } from "../../src/project/settings.ts";
import { filesIn } from "../../src/util/files.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { tokenIn } from "./support.ts";

function project(language, packageManager = language === "python" ? "uv" : "npm") {
  const box = sandbox();
  const blueprint = { dir: box.work, name: "demo-app", description: "Demo", tools: ["ping"] };
  const { draft } = draftProject({ ...blueprint, language, packageManager, platform: "linux" });
  applyChanges(box.work, draft.changes());
  return {
    ...box,
    edit: (file, change) => box.write(file, change(box.read(file))),
    remove: (file) => rmSync(box.path(file), { recursive: true }),
    snapshot: () => Object.fromEntries(filesIn(box.work).map((file) => [file, box.read(file)])),
    async add(generate) {
      const { target } = openGenerated(".", box.host);
      await generate(target, { host: box.host, signal: new AbortController().signal });
      const changes = target.draft.changes();
      applyChanges(box.work, changes);
      return changes.map(({ path }) => path);
    },
  };
}

const conflict = (pattern) => ({ code: "conflict", evidence: expect.stringMatching(pattern) });

describe.each([
  ["typescript", "src/server.ts", "src/http/auth.ts"],
  ["python", "src/demo_app/server.py", "src/demo_app/http/auth.py"],
])("%s", (language, server, auth) => {
  test("--with gives what add gives", async () => {
    const [created, grown] = [sandbox(), sandbox()];
    const create = ["create", "demo-app", "--yes", "--no-install", "--no-git", "-l", language];
    const [{ report, all }] = await Promise.all([
      succeeds(created.json([...create, "--with", "HTTP, docker"])),
      succeeds(grown.cli(create)).then(() =>
        succeeds(grown.cli(["add", "docker", "--dir", "demo-app"])),
      ),
    ]);
    expect(report.repeat).toContain("--with http,docker");
    expect(filesIn(grown.work).sort()).toEqual(filesIn(created.work).sort());
    const [first, second] = [created, grown].map((box) => tokenIn(box, "demo-app/.env"));
    expect(first).toMatch(/^[\da-f]{64}$/);
    expect(second).not.toBe(first);
    expect(all).not.toContain(first);
    for (const file of filesIn(created.work)) {
      const expected = created.read(file);
      expect(grown.read(file)).toBe(
        file === "demo-app/.env" ? expected.replace(first, second) : expected,
      );
    }
  });

  test("the token is private, never shown, kept, and made anew in a fresh clone", async () => {
    const box = project(language);
    const dryRun = await succeeds(box.json(["add", "http", "--dry-run"]));
    expect(dryRun.report.files).toContainEqual({ path: ".env", action: "create" });
    expect(box.exists(".env")).toBe(false);
    const added = await succeeds(box.cli(["add", "http"]));
    expect(dryRun.all + added.all).not.toMatch(/[\da-f]{64}/);
    if (process.platform !== "win32") expect(statSync(box.path(".env")).mode & 0o777).toBe(0o600);

    const token = tokenIn(box, ".env");
    await succeeds(box.cli(["add", "docker"]));
    expect(tokenIn(box, ".env")).toBe(token);
    box.remove(".env");
    const { report } = await succeeds(box.json(["add", "http"]));
    expect(report.files).toEqual([{ path: ".env", action: "create" }]);
    expect(tokenIn(box, ".env")).not.toBe(token);
  });

  test("only what is asked for is added, and a second run keeps the owner's edits", async () => {
    const box = project(language);
    expect(await box.add(addHttp)).not.toContain("Dockerfile");
    box.edit(auth, (text) => `${text}\n`);
    expect(await box.add(addHttp)).toEqual([]);
    expect(await box.add(addDocker)).toEqual([".dockerignore", "Dockerfile", "README.md"]);
    box.edit("Dockerfile", (text) => `${text}ENV MINE=1\n`);
    box.remove(auth);
    expect(await box.add(addDocker)).toEqual([auth]);
  });

  test("deleted tests and documents stay deleted", async () => {
    const box = project(language);
    for (const file of ["tests", "README.md", "AGENTS.md", ".env.example"]) box.remove(file);
    const added = await box.add(addDocker);
    expect(added).toContain(auth);
    expect(added.filter((path) => /^tests|\.md$|\.env/.test(path))).toEqual([]);
  });

  test("a PORT that the owner declared for something else is a conflict", async () => {
    const box = project(language);
    await box.add((target) =>
      declareSetting(target, { name: "PORT", description: "The database's" }),
    );
    await expect(box.add(addHttp)).rejects.toMatchObject(conflict(/already declares PORT/));
  });

  test("every conflict is shown, and nothing is written", async () => {
    const box = project(language);
    box.write("Dockerfile", "FROM scratch\n");
    box.write(auth, "\n");
    box.edit(server, (text) => text.replace(/createServer|load_features/, "renamed"));
    const before = box.snapshot();
    const { exitCode, stderr } = await box.cli(["add", "docker"]);
    expect(exitCode).toBe(1);
    for (const cause of [
      "Dockerfile already exists",
      `${auth} already exists`,
      `${server} no longer defines`,
    ])
      expect(stderr).toContain(cause);
    expect(box.snapshot()).toEqual(before);
  });
});

test.each([
  ["\ufeffexport MCP_AUTH_TOKEN='mine'\r\n", {}],
  ["MCP_OAUTH_ISSUER=https://login.example\n", {}],
  ["MCP_ALLOW_UNAUTHENTICATED=True\n", {}],
  ["", { MCP_OAUTH_ISSUER: "https://login.example" }],
])("the owner's choice of authorization is kept: %j %j", async (text, env) => {
  const box = project("typescript");
  box.write(".env", text);
  await succeeds(box.cli(["add", "http"], { env }));
  expect(box.read(".env")).toBe(text);
});

test("no token goes into a .env that Git tracks", async () => {
  const box = project("typescript");
  box.write(".env", "LOG_LEVEL=debug\n");
  await succeeds(box.exec("git", ["init"]));
  await succeeds(box.exec("git", ["add", "--force", ".env"]));
  const { exitCode, stderr } = await box.cli(["add", "http"]);
  expect(stderr).toContain("Git tracks");
  expect([exitCode, box.read(".env"), box.exists("launch-http.js")]).toEqual([
    1,
    "LOG_LEVEL=debug\n",
    false,
  ]);
});

test("package.json keeps its tabs, line ends, versions and scripts", async () => {
  const box = project("typescript");
  const manifest = box.readJson("package.json");
  manifest.devDependencies.jose = "^6.0.0";
  manifest.scripts.prepack += " && echo mine";
  const layout = (data) => `\ufeff${JSON.stringify(data, null, "\t").replaceAll("\n", "\r\n")}`;
  box.write("package.json", layout(manifest));
  await box.add(addHttp);

  const edited = JSON.parse(box.read("package.json").slice(1));
  expect(box.read("package.json")).toBe(layout(edited));
  expect([edited.dependencies.jose, edited.devDependencies.jose]).toEqual(["^6.0.0", undefined]);
  expect(edited.scripts.prepack).toMatch(/echo mine && node launch-http.js --build$/);
  expect(box.readJson("package-lock.json").packages[""].dependencies).toEqual(edited.dependencies);
  expect(box.read("tsconfig.json")).toContain('", "launch-http.js"]');
});

test("a start:http script or an http.py of the owner's is a conflict", async () => {
  const node = project("typescript");
  node.edit("package.json", (text) => text.replace('"start":', '"start:http":'));
  await expect(node.add(addHttp)).rejects.toMatchObject(conflict(/start:http/));
  const python = project("python");
  python.write("src/demo_app/http.py", "");
  await expect(python.add(addHttp)).rejects.toMatchObject(conflict(/http\.py would be hidden/));
});

test("without npm's lock file, the indirect dependencies are held at the locked versions", async () => {
  const [npm, yarn] = [project("typescript"), project("typescript", "yarn")];
  await Promise.all([npm.add(addHttp), yarn.add(addHttp)]);
  const name = "@hono/node-server";
  const { version } = npm.readJson("package-lock.json").packages[`node_modules/${name}`];
  expect(yarn.readJson("package.json").resolutions).toEqual({ [name]: version });
  expect(npm.readJson("package.json").resolutions).toBeUndefined();
});

test("a Python project keeps its own version of PyJWT", async () => {
  const box = project("python");
  box.edit("pyproject.toml", (text) => text.replace("dependencies = [", '$&"PyJWT>=2.13",'));
  await box.add(addHttp);
  expect(box.read("pyproject.toml").match(/pyjwt/gi)).toHaveLength(1);
});

test("an item is added to a TOML array in any layout, and nothing else changes", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", ' # a, "b"]\n\t');
  const item = fc.tuple(gap, fc.constantFrom('"a"', "'b[c]'", '"d#,"'), gap);
  const array = fc.tuple(fc.array(item, { maxLength: 3 }), fc.boolean(), gap);
  fc.assert(
    fc.property(array, ([items, comma, end]) => {
      const body = items.map((parts) => parts.join("")).join(",");
      const text = `[t]\nlist = [${body}${comma && body ? "," : ""}${end}] # after\nnext = 1\n`;
      const edited = addItem(text, ["t", "list"], "new");
      expect(parse(edited)).toEqual({ t: { list: [...parse(text).t.list, "new"], next: 1 } });
      const bare = (toml) => toml.replace(/"new"|[\s,]/g, "");
      expect(bare(edited)).toBe(bare(text));
    }),
    { seed: 5, numRuns: 300 },
  );
});
