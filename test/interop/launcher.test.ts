// The generated TypeScript project's launcher and test runner, on each supported Node.

import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { withServer } from "../support/mcp.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { node24, withPath } from "./support.ts";

const box = sandbox();

beforeAll(async () => {
  await succeeds(box.json(["p", "--tools", "ping,divide"]));
  await succeeds(box.exec("npm", ["install", "pg@8"], { cwd: "p" }));
  const features = box.read("p/src/features.ts");
  box.write("p/src/features.ts", `${features}export { probe } from "./tools/probe.ts";\n`);
});

/** Makes the `probe` tool answer with `value`, which `code` defines. */
const probing = (code) =>
  box.write(
    "p/src/tools/probe.ts",
    `import * as z from "zod";
import { defineTool } from "../tool.ts";
${code}
export const probe = defineTool({
  name: "probe", description: "d", inputSchema: z.object({}), outputSchema: z.object({ value: z.string() }),
  run: () => ({ value: String(value) }),
});`,
  );

function editing(file, change) {
  const before = box.read(file);
  box.write(file, change(before));
  onTestFinished(() => void box.write(file, before));
}

function writePackage(folder, manifest, files) {
  box.write(`${folder}/package.json`, JSON.stringify(manifest));
  for (const [file, text] of Object.entries(files)) box.write(`${folder}/${file}`, text);
}

describe.each(["this Node", "Node 24"])("on %s", (version) => {
  let command = process.execPath;
  let env = {};
  beforeAll(async () => {
    if (version !== "Node 24") return;
    const folder = await node24();
    command = join(folder, "node");
    env = withPath(folder);
  });
  const launch = box.path("p/launch.js");
  const answer = (...flags) =>
    withServer(
      { command, args: [...flags, launch] },
      async ({ data }) => (await data("probe")).value,
      {
        era: "legacy",
      },
    );

  test("an edit that keeps the size and the modification time is served", async () => {
    for (const value of ["one", "two"]) {
      utimesSync(probing(`const value = "${value}";`), 1000, 1000);
      expect(await answer()).toBe(value);
    }
  });

  test("a patch to a bundled dependency is served", async () => {
    probing("const value = globalThis.patched;");
    expect(await answer()).toBe("undefined");
    editing("p/node_modules/zod/v4/core/core.js", (text) => `${text}\nglobalThis.patched = "yes";`);
    expect(await answer()).toBe("yes");
  });

  test.each(["tsconfig.json", "shared.json"])(
    "a change to the paths in %s is served",
    async (file) => {
      editing("p/tsconfig.json", () => '{ "extends": "./shared.json" }');
      probing('import { value } from "@/chosen";');
      for (const name of ["a", "b"])
        box.write(`p/src/${name}.ts`, `export const value = "${name}";`);
      for (const name of ["a", "b"]) {
        const paths = { "@/chosen": [`./src/${name}.ts`] };
        box.write(`p/${file}`, JSON.stringify({ compilerOptions: { paths } }));
        expect(await answer()).toBe(name);
      }
    },
  );

  test("a tsconfig path may lead to JavaScript outside src/", async () => {
    const paths = { "@/outside": ["./lib/outside.js"] };
    editing("p/tsconfig.json", () => JSON.stringify({ compilerOptions: { paths } }));
    box.write("p/lib/outside.js", 'export const value = "outside";');
    probing('import { value } from "@/outside";');
    expect(await answer()).toBe("outside");
  });

  test("--build builds even when a start would not", async () => {
    probing('const value = "same";');
    const builtAt = () => statSync(box.path("p/dist/stdio.js")).mtimeMs;
    await answer();
    const first = builtAt();
    await answer();
    expect(builtAt()).toBe(first);
    await succeeds(box.exec(command, [launch, "--build"]));
    expect(builtAt()).toBeGreaterThan(first);
  });

  test.each(["stdio.js", "stdio.js.json"])("a damaged dist/%s is built again", async (name) => {
    probing('const value = "whole";');
    await answer();
    const file = box.path("p/dist", name);
    for (const damage of [
      () => box.write(file, readFileSync(file).fill(0, 100, 4000)),
      () => box.write(file, ""),
      () => rmSync(file),
    ]) {
      damage();
      expect(await answer()).toBe("whole");
    }
  });

  test("a dependency shares the server's zod and SDK", async () => {
    const exported = `export { ZodType } from "zod"; export { McpServer } from "@modelcontextprotocol/server";`;
    writePackage("p/node_modules/plugin", { type: "module" }, { "index.js": exported });
    probing(`import * as plugin from "plugin";
import { McpServer } from "@modelcontextprotocol/server";
const value = [plugin.ZodType === z.ZodType, plugin.McpServer === McpServer];`);
    expect(await answer()).toBe("true,true");
  });

  test("a workspace package that exports TypeScript loads, with its own dependency", async () => {
    const source = (word) =>
      `import own from "own"; export const value: string = "${word} " + own;`;
    writePackage(
      "shared",
      { type: "module", exports: "./index.ts" },
      { "index.ts": source("old") },
    );
    const own = 'module.exports = require("path").basename("a/inner");';
    writePackage("shared/node_modules/own", {}, { "index.js": own });
    writePackage("p/node_modules/own", {}, { "index.js": 'module.exports = "outer";' });
    symlinkSync(box.path("shared"), box.path("p/node_modules/shared"), "junction");
    onTestFinished(() => rmSync(box.path("p/node_modules/shared")));
    probing('import { value } from "shared";');
    expect(await answer()).toBe("old inner");
    box.write("shared/index.ts", source("new"));
    expect(await answer()).toBe("new inner");
  });

  test("pg loads, and so does CommonJS that reads its own files", async () => {
    const code = 'exports.text = require("fs").readFileSync(__dirname + "/data.txt", "utf8");';
    writePackage("p/node_modules/reader", {}, { "index.js": code, "data.txt": "read" });
    probing(`import { Pool } from "pg"; import { text } from "reader";
const value = [text, new Pool().totalCount];`);
    expect(await answer()).toBe("read,0");
  });

  test("six clients can start it at once, with no build there", async () => {
    probing('const value = "all";');
    rmSync(box.path("p/dist"), { recursive: true, force: true });
    const answers = await Promise.all(Array.from({ length: 6 }, () => answer()));
    expect(answers).toEqual(Array(6).fill("all"));
    expect(readdirSync(box.path("p/dist"))).toEqual(["stdio.js", "stdio.js.json"]);
  });

  // Simulated, since permissions do not bind root and only Windows refuses such a rename.
  test.each([
    ["the bundle is open on Windows", "renameSync", "EPERM"],
    ["dist/ is read-only", "writeFileSync", "EROFS"],
  ])("an edit is served when %s", async (_, call, code) => {
    const refusing = box.write(
      "refuse.mjs",
      `import fs from "node:fs";
const real = fs.${call};
fs.${call} = (file, ...rest) => {
  if (!String(file).includes("stdio.js")) return real(file, ...rest);
  throw Object.assign(new Error("${code}"), { code: "${code}", syscall: "${call}" });
};`,
    );
    const flag = `--import=${pathToFileURL(refusing)}`;
    probing('const value = "before";');
    await answer();
    probing('const value = "after";');
    expect(await answer(flag)).toBe("after");
    expect(readdirSync(box.path("p/dist"))).toEqual(["stdio.js", "stdio.js.json"]);
    const build = await box.exec(command, [flag, launch, "--build"]);
    expect([build.exitCode, build.stderr]).toEqual([1, expect.stringContaining(code)]);
  });

  test("npm test selects by file and by name, and skips .env", async () => {
    box.write(
      "p/tests/deep/chosen.test.ts",
      `import { test } from "node:test";
for (const name of ["first one", "second one"])
  test(name, () => console.log("ran", name, process.env.MCP_SKIP_ENV_FILE));
test("broken", () => { throw new Error("no"); });`,
    );
    const run = (...args) => box.exec("npm", ["test", "--", ...args], { cwd: "p", env });
    const whole = await run("./tests/deep/chosen.test.ts");
    expect([whole.exitCode, whole.stdout]).toEqual([1, expect.stringMatching(/ pass 2\b/)]);
    const { stdout } = await succeeds(run("-t", "second one"));
    expect(stdout.match(/ran .*/g)).toEqual(["ran second one 1"]);
    expect((await run("chosen", "--test-name-pattern=broken")).exitCode).toBe(1);
    const missing = await run("nothing");
    expect([missing.exitCode, missing.stderr]).toEqual([1, "No test file matches nothing."]);
  });
});
