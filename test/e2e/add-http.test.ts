// `add http` and `add docker` on projects that their owners have changed. Nothing is installed.

import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { dockerAddon } from "../../src/addons/docker.ts";
import { httpAddon } from "../../src/addons/http.ts";
import { declareSetting } from "../../src/project/settings.ts";
import { filesIn } from "../../src/util/files.ts";
import { tokenIn } from "../support/http.ts";
import { writtenProject } from "../support/projects.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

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
    const box = writtenProject(language);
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
    const box = writtenProject(language);
    expect(await box.add(httpAddon)).not.toContain("Dockerfile");
    box.edit(auth, (text) => `${text}\n`);
    expect(await box.add(httpAddon)).toEqual([]);
    expect(await box.add(dockerAddon)).toEqual([
      ".create-mcp-server.json",
      ".dockerignore",
      "Dockerfile",
      "README.md",
    ]);
    box.edit("Dockerfile", (text) => `${text}ENV MINE=1\n`);
    box.remove(auth);
    expect(await box.add(dockerAddon)).toEqual([auth]);
  });

  test("deleted tests and documents stay deleted", async () => {
    const box = writtenProject(language);
    for (const file of ["tests", "README.md", "AGENTS.md", ".env.example"]) box.remove(file);
    const added = await box.add(dockerAddon);
    expect(added).toContain(auth);
    expect(added.filter((path) => /^tests|\.md$|\.env\.example/.test(path))).toEqual([]);
  });

  test("a PORT that the owner declared for something else is a conflict", async () => {
    const box = writtenProject(language);
    await box.add({
      apply(_, project) {
        declareSetting(project, { name: "PORT", description: "The database's" });
        return { what: "a setting", next: [] };
      },
    });
    await expect(box.add(httpAddon)).rejects.toMatchObject(conflict(/already declares PORT/));
  });

  test("every conflict is shown, and nothing is written", async () => {
    const box = writtenProject(language);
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
  const box = writtenProject("typescript");
  box.write(".env", text);
  await succeeds(box.cli(["add", "http"], { env }));
  expect(box.read(".env")).toBe(text);
});

test("no token goes into a .env that Git tracks", async () => {
  const box = writtenProject("typescript");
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
