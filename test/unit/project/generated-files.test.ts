import { describe, expect, test } from "vitest";
import { httpAddon } from "../../../src/addons/http.ts";
import { languageOf } from "../../../src/languages/index.ts";
import { fingerprint } from "../../../src/project/fingerprint.ts";
import { GENERATED_RECORD, isUnedited } from "../../../src/project/generated-files.ts";
import { openGenerated } from "../../../src/project/open.ts";
import { unpackRelease } from "../../support/fixtures.ts";
import { writtenProject } from "../../support/projects.ts";
import { sandbox } from "../../support/sandbox.ts";

const editedSources = (dir, host) => {
  const project = openGenerated(dir, host);
  const paths = [...project.draft.list("src/"), ...project.draft.list("tests/"), "AGENTS.md"];
  return paths.filter((path) => !isUnedited(project, path));
};

describe.each([
  ["typescript", "tests/client.ts"],
  ["python", "tests/client.py"],
])("in %s", (language, client) => {
  test("a new project's files are unedited, after an add-on too, until they are edited", async () => {
    const box = writtenProject(language);
    box.edit(client, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    await box.add(httpAddon);
    expect(editedSources(".", box.host)).toEqual([]);
    box.edit(client, (text) => `${text}mine = 1\n`);
    expect(editedSources(".", box.host)).toEqual([client]);
  });

  test("the files of 0.1.0 are known without a record", () => {
    const box = sandbox();
    unpackRelease(box, language);
    box.write(`shop-tools/${client}`, `${box.read(`shop-tools/${client}`)}mine = 1\n`);
    const edited = editedSources("shop-tools", box.host);
    // The list of features is the owner's, whoever wrote its lines.
    expect(edited.filter((path) => path !== "src/features.ts")).toEqual([client]);
  });
});

test.each(["<<<<<<< HEAD", '{"format":1,"entries":{},"files":{"base":{"../outside":"0"}}}'])(
  "a record of %s is refused",
  (text) => {
    const box = writtenProject("typescript");
    box.write(GENERATED_RECORD, text);
    expect(() => editedSources(".", box.host)).toThrow(/is damaged/);
  },
);

test.each([
  ["a.ts", 'f((x) => g("a", [1, 2]));', "f(x =>\n\tg('a', [\n1,\n2,\n]),\n)", true],
  ["a.ts", "function f() { return a && b; }", "function f() {\n return (\n a &&\n b\n );\n}", true],
  ["a.py", "from a import b, c\n", "from a import (\n    b,\n    c,\n)\n", true],
  ["a.py", "if a:\n    b()\nc()\n", "if a:\n\tb()\n\nc()\n", true],
  ["a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", false],
  ["a.ts", 'if (a) f(`${g("b")}`, h(/ c/));', "if (a)\n f(`${g('b')}`, h(\n  / c/,\n))", true],
  ["a.py", "if (a or b) and c:\n    d()\n", "if a or b and c:\n    d()\n", false],
  ["a.ts", "x = (a + b) * c;", "x = a + b * c;", false],
  ["a.ts", 'f("a b");', 'f("a  b");', false],
  ["a.ts", "f();", "f(); // mine", false],
])("in %s, whether %j is only %j reformatted: %s", (path, one, other, isSame) => {
  const language = languageOf(path.endsWith(".py") ? "python" : "typescript");
  expect(fingerprint(language, path, one) === fingerprint(language, path, other)).toBe(isSame);
});
