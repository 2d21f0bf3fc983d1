import { expect, test } from "vitest";
import { httpAddon } from "../../../src/addons/http.ts";
import { writtenProject } from "../../support/projects.ts";

const conflict = (pattern) => ({ code: "conflict", evidence: expect.stringMatching(pattern) });

test("package.json keeps its tabs, line ends, versions and scripts", async () => {
  const box = writtenProject("typescript");
  const manifest = box.readJson("package.json");
  manifest.devDependencies.jose = "^6.0.0";
  manifest.scripts.prepack += " && echo mine";
  const layout = (data) => `\ufeff${JSON.stringify(data, null, "\t").replaceAll("\n", "\r\n")}`;
  box.write("package.json", layout(manifest));
  await box.add(httpAddon);

  const edited = JSON.parse(box.read("package.json").slice(1));
  expect(box.read("package.json")).toBe(layout(edited));
  expect([edited.dependencies.jose, edited.devDependencies.jose]).toEqual(["^6.0.0", undefined]);
  expect(edited.scripts.prepack).toMatch(/echo mine && node launch-http.js --build$/);
  expect(box.readJson("package-lock.json").packages[""].dependencies).toEqual(edited.dependencies);
  expect(box.read("tsconfig.json")).toContain('", "launch-http.js"]');
});

test("a start:http script or an http.py of the owner's is a conflict", async () => {
  const node = writtenProject("typescript");
  node.edit("package.json", (text) => text.replace('"start":', '"start:http":'));
  await expect(node.add(httpAddon)).rejects.toMatchObject(conflict(/start:http/));
  const python = writtenProject("python");
  python.write("src/demo_app/http.py", "");
  await expect(python.add(httpAddon)).rejects.toMatchObject(conflict(/http\.py would be hidden/));
});

test("without npm's lock file, the indirect dependencies are held at the locked versions", async () => {
  const [npm, yarn] = [writtenProject("typescript"), writtenProject("typescript", "yarn")];
  await Promise.all([npm.add(httpAddon), yarn.add(httpAddon)]);
  const name = "@hono/node-server";
  const { version } = npm.readJson("package-lock.json").packages[`node_modules/${name}`];
  expect(yarn.readJson("package.json").resolutions).toEqual({ [name]: version });
  expect(npm.readJson("package.json").resolutions).toBeUndefined();
});

test("a Python project keeps its own version of PyJWT", async () => {
  const box = writtenProject("python");
  box.edit("pyproject.toml", (text) => text.replace("dependencies = [", '$&"PyJWT>=2.13",'));
  await box.add(httpAddon);
  expect(box.read("pyproject.toml").match(/pyjwt/gi)).toHaveLength(1);
});
