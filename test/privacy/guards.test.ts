// The CLI's guards on a project's secrets. None of them needs the project installed.

import { linkSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkForSecrets } from "../../src/pack/leaks.ts";
import { draftProject } from "../../src/project/new-project.ts";
import { recordedSecrets } from "../../src/project/recorded-secrets.ts";
import {
  declaredSecrets,
  declaredSettings,
  declareSetting,
  neededSecrets,
  settingsPath,
} from "../../src/project/settings.ts";
import { buildContext } from "../interop/ship-dockerfile.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { addPrivateDocuments, PEM } from "./checks.ts";

function withSettings(language, change) {
  const target = draftProject({
    dir: "/nowhere",
    language,
    name: "demo-app",
    description: "Demo",
    tools: [],
    packageManager: language === "python" ? "uv" : "npm",
    platform: "linux",
  });
  target.draft.write(settingsPath(target), change(target.draft.read(settingsPath(target))));
  return target;
}

const OPENING = "const Settings = z.object({";
const CLASS = /class Settings.*/;

test.each([
  ["typescript", OPENING, "const Settings = z.strictObject({ MINE: secret,"],
  ["typescript", OPENING, 'const Settings = z\n  .looseObject({\n  "MINE": z.optional(secret),'],
  ["typescript", OPENING, `const key = secret.describe("A");\n${OPENING}\n  MINE:\n    key,`],
  [
    "typescript",
    OPENING,
    `${OPENING}\n  A: z.string().regex(/["{]/), // B: secret\n  MINE: secret,`,
  ],
  ["typescript", OPENING, `${OPENING}\n  A: z.url().default("http://secret"), MINE: secret,`],
  ["typescript", OPENING, `const more = { MINE: secret };\n${OPENING}\n  ...more,`],
  ["python", CLASS, "$&\n    MINE: None | pydantic.SecretStr = None"],
  ["python", CLASS, "$&\n# B: SecretStr\n    MINE: Annotated[\n        SecretStr, 1\n    ]"],
  ["python", CLASS, 'Key = SecretStr | None\n$&\n    A: str = "SecretStr"\n    MINE: Key = None'],
  ["python", CLASS, "class Base(BaseModel):\n    MINE: SecretStr\nclass Settings(Base):"],
])(
  "%s: a secret declared by hand is found, and recorded with the next (%#)",
  (language, from, to) => {
    const target = withSettings(language, (text) => text.replace(from, to));
    expect(declaredSecrets(target)).toEqual(["MINE"]);
    declareSetting(target, { name: "NEXT", description: "Next", secret: true });
    expect(recordedSecrets(target).sort()).toEqual(["MINE", "NEXT"]);
    expect(neededSecrets(target)).toEqual(["NEXT"]);
  },
);

describe.each(["typescript", "python"])("%s", (language) => {
  test("with a settings module that is not understood, every variable counts as a secret", () => {
    const target = withSettings(language, () => "settings = load()\n");
    target.draft.write(".env", "STORED=1\nLOG_LEVEL=debug\n");
    target.draft.write(".env.example", "LISTED=\n");
    expect(declaredSecrets(target, ["GIVEN"])).toEqual(["LISTED", "STORED", "GIVEN"]);
    expect(declaredSettings(target)).toEqual([{ name: "LISTED", secret: true }]);
    declareSetting(target, { name: "NEXT", description: "Next", secret: true });
    expect(() => target.draft.changes()).toThrow("Nothing was changed");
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
