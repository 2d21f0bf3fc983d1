import { describe, expect, test } from "vitest";
import { expand } from "../../../src/clients/expansion.ts";
import { launchOf } from "../../../src/clients/launch.ts";
import { locationsOf } from "../../../src/clients/locations.ts";
import { clientOf } from "../../../src/clients/table.ts";
import { sandbox } from "../../support/sandbox.ts";

describe("reading an entry as its client does", () => {
  const where = { host: { ...sandbox().host, home: "/h", env: { SET: "v" } }, projectDir: "/p" };

  test.each([
    ["claude-code", "${SET} $SET ${NO} ${NO:-d}", "v $SET ${NO} d"],
    ["copilot", "${SET} $SET $NO", "v v $NO"],
    ["cursor", "${env:SET} ${userHome} ${workspaceFolder} ${SET}", "v /h /p ${SET}"],
    ["opencode", "{env:SET}{env:NO}", "v"],
    ["codex", "${SET}", "${SET}"],
  ])("%s makes of %s", (id, text, expected) => {
    expect(expand(text, clientOf(id).dialect.expansion, where)).toBe(expected);
  });

  test.each([
    [
      "gemini",
      { command: "c", args: ["a$b"], env: { P: "pa$word" } },
      { command: "c", args: ["a$b"], env: { P: "pa" } },
      ["b", "word"],
    ],
    [
      "codex",
      { command: "c", env_vars: ["SET", "NO"] },
      { command: "c", args: [], env: { SET: "v" } },
      ["NO"],
    ],
    [
      "codex",
      { url: "u", bearer_token_env_var: "SET" },
      { url: "u", headers: { Authorization: "Bearer v" } },
      [],
    ],
    ["claude-code", { command: "c", cwd: "/ignored" }, { command: "c", args: [], env: {} }, []],
    [
      "opencode",
      { command: ["c", "a"], env: { X: "1" } },
      { command: "c", args: ["a"], env: {} },
      [],
    ],
    [
      "cline",
      { transport: { command: "c", cwd: "/d" } },
      { command: "c", args: [], env: {}, cwd: "/d" },
      [],
    ],
    ["zed", { command: { path: "c", args: ["a"] } }, { command: "c", args: ["a"], env: {} }, []],
  ])("%s starts %j", (id, raw, entry, unset) => {
    const launch = launchOf(raw, locationsOf(clientOf(id), "user", where)[0], where);
    expect({ ...launch, unset: launch.unset.sort() }).toEqual({ entry, unset });
  });
});
