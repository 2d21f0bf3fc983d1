import { linkSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  declaredSecrets,
  declaredSettings,
  declareSetting,
  settingsPath,
} from "../../src/project/settings.ts";
import { buildContext } from "../interop/ship-dockerfile.ts";
import { drafted } from "../support/projects.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { addPrivateDocuments } from "../support/suites/privacy.ts";

function withSettings(language, change) {
  const project = drafted(language);
  project.draft.write(settingsPath(project), change(project.draft.read(settingsPath(project))));
  return project;
}

describe.each(["typescript", "python"])("%s", (language) => {
  test("with a settings module that is not understood, every variable counts as a secret", () => {
    const project = withSettings(language, () => "settings = load()\n");
    project.draft.write(".env", "STORED=1\nLOG_LEVEL=debug\n");
    project.draft.write(".env.example", "LISTED=\n");
    expect(declaredSecrets(project, ["GIVEN"])).toEqual(["LISTED", "STORED", "GIVEN"]);
    expect(declaredSettings(project)).toEqual([{ name: "LISTED", secret: true }]);
    declareSetting(project, { name: "NEXT", description: "Next", secret: true });
    expect(() => project.draft.changes()).toThrow("Nothing was changed");
  });

  test("private documents stay out of the Docker context", async () => {
    const box = sandbox();
    await succeeds(box.cli(["p", "-l", language, "--no-install"]));
    await succeeds(box.cli(["add", "docker"], { cwd: "p" }));
    addPrivateDocuments(box, "p");
    const documents = buildContext(box.path("p")).filter((path) => path.startsWith("docs/"));
    expect(documents.sort()).toEqual(["docs/example.txt", "docs/my.environment.txt"]);
  });

  test("install keeps a secret from a project's config, whatever became of the module", async () => {
    const box = sandbox();
    await succeeds(box.cli(["my-p", "-l", language, "--no-install", "--secret", "PLAIN"]));
    const file = language === "python" ? "my-p/src/my_p/settings.py" : "my-p/src/settings.ts";
    const text = box.read(file);
    const install = ["install", "my-p", "--client", "cursor", "--scope", "project", "--dry-run"];
    for (const [changed, name] of [
      [text.replace("z.object(", "z.strictObject("), "PLAIN"],
      [text.replace(/PLAIN: .*/, ""), "PLAIN"],
      [Buffer.from(`\ufeff${text}`, "utf16le"), "OTHER"],
    ]) {
      box.write(file, changed);
      const { stderr } = await box.cli([...install, "--env", `${name}=word`]);
      expect(stderr).toContain(`${name} is one of this project's secrets`);
    }
  });
});

describe("a .env that is a link", () => {
  async function project(...flags) {
    const box = sandbox();
    await succeeds(box.cli(["p", "--no-install", ...flags]));
    const add = () => box.cli(["add", "secret", "KEY"], { cwd: "p", env: { KEY: "hunter2" } });
    function linkTo(path, link = symlinkSync) {
      rmSync(box.path("p/.env"), { force: true });
      link(box.write(path, "A=1\n"), box.path("p/.env"));
    }
    return { box, add, linkTo };
  }

  test("gets a secret only if Git would never commit it", async () => {
    const { box, add, linkTo } = await project();
    box.write("p/tracked.env", "A=1\n");
    await succeeds(box.exec("git", ["add", "-f", "tracked.env"], { cwd: "p" }));
    await succeeds(box.exec("git", ["init", "other"]));
    for (const [path, cause] of [
      ["p/tracked.env", "which Git tracks"],
      ["p/config/values.txt", "does not ignore"],
      ["other/values.txt", "does not ignore"],
    ]) {
      linkTo(path);
      const { exitCode, stderr } = await add();
      expect([exitCode, stderr, box.read(path)]).toEqual([
        1,
        expect.stringContaining(cause),
        "A=1\n",
      ]);
    }
    for (const path of ["p/.env.local", "outside.txt"]) {
      linkTo(path);
      await succeeds(add());
      expect(box.read(path)).toContain("hunter2");
    }
    linkTo("p/tracked.env", linkSync);
    await succeeds(add());
    expect([box.read("p/tracked.env"), box.read("p/.env")]).toEqual([
      "A=1\n",
      'A=1\nKEY="hunter2"\n',
    ]);
  });

  test("is checked in a project that has no repository yet", async () => {
    const { add, linkTo } = await project("--no-git");
    linkTo("p/values.txt");
    expect((await add()).stderr).toContain("does not ignore");
  });
});

test("add setting refuses a secret default, and a dry run shows no secret", async () => {
  const box = sandbox();
  await succeeds(
    box.cli(["p", "--no-install", "--secret", "SHOP"], { env: { SHOP: "plain-words" } }),
  );
  const add = (...args) => box.cli(["add", "setting", ...args], { cwd: "p" });
  const refused = await add("API_KEY", "--default", "hunter2-hunter2");
  expect([refused.exitCode, refused.all]).toEqual([2, expect.not.stringContaining("hunter2")]);
  box.write("p/.env.example", "SHOP=plain-words\n");
  const { stdout } = await succeeds(add("page size", "--default", "20", "--dry-run"));
  expect(stdout).toContain('+  PAGE_SIZE: z.string().default("20"),');
  expect(stdout).toContain(" SHOP=********\n+\n+# Page size.\n+# PAGE_SIZE=20");
});
