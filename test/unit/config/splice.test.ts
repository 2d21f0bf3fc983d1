import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { describe, expect, test } from "vitest";
import { format as json } from "../../../src/config/json.ts";
import { format as toml } from "../../../src/config/toml.ts";
import { anyEntry, anyName, jsonLayout, tomlLayout } from "../../support/config-layouts.ts";

// `npm run fuzz` takes a new seed each time, and prints it on a failure.
const runs =
  process.env.npm_lifecycle_event === "fuzz" ? { numRuns: 30_000 } : { numRuns: 200, seed: 3 };
const check = (...args) => fc.assert(fc.property(...args), runs);

function readJson(text) {
  const errors = [];
  const data = parseJsonc(text, errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return data;
}
const readToml = (text) => getStaticTOMLValue(parseTOML(text, { tomlVersion: "1.0" }));

const LOCAL = ["projects", "/a/b", "mcpServers"];
const KINDS = [
  ["JSON", json, ["mcpServers"], readJson, (entry) => jsonLayout(["mcpServers"], entry)],
  ["nested JSON", json, LOCAL, readJson, (entry) => jsonLayout(LOCAL, entry)],
  ["TOML", toml, ["mcp_servers"], readToml, tomlLayout],
];

const existing = fc.record({ name: anyName, value: anyEntry });

function isSubsequence(short, long) {
  let at = 0;
  for (const character of long.split("")) if (character === short[at]) at++;
  return at === short.length;
}

describe.each(KINDS)("%s", (_, format, table, read, layout) => {
  const edit = (text, name, entry) => format.open(text, table).edit(name, entry);
  /** The whole document, with one entry set, and no difference between an empty table and none. */
  const data = (text, change = {}) => {
    const document = read(text);
    let holder = document;
    for (const key of table) {
      holder[key] ??= {};
      holder = holder[key];
    }
    Object.assign(holder, change);
    return JSON.parse(JSON.stringify(document));
  };

  test("adding changes only that entry, and removing gives the same bytes back", () => {
    check(layout(), anyName, anyEntry, ({ text, table: hadTable }, name, entry) => {
      const added = edit(text, name, entry);
      expect(data(added)).toEqual(data(text, { [name]: entry }));
      expect(edit(added, name, entry)).toBe(added);
      if (text.includes("\r\n")) expect(added).not.toMatch(/(?<!\r)\n/);
      if (!hadTable) return;
      expect(isSubsequence(text, added)).toBe(true);
      expect(edit(added, name, undefined)).toBe(text);
    });
  });

  test("two entries can be removed in either order", () => {
    check(layout(), anyEntry, fc.boolean(), ({ text, table: hadTable }, entry, reversed) => {
      const both = edit(edit(text, "one", entry), "two", entry);
      const [first, second] = reversed ? ["two", "one"] : ["one", "two"];
      const removed = edit(edit(both, first, undefined), second, undefined);
      expect(data(removed)).toEqual(data(text));
      if (hadTable) expect(removed).toBe(text);
    });
  });

  test("replacing changes only that entry", () => {
    check(layout(existing), anyEntry, ({ text, entry: { name } }, entry) => {
      expect(data(edit(text, name, entry))).toEqual(data(text, { [name]: entry }));
    });
  });

  test("a new command and a new key keep every comment in the entry", () => {
    check(layout(existing), ({ text, entry: { name, value } }) => {
      const replaced = edit(text, name, { ...value, command: "new", cwd: "/" });
      expect(replaced.match(/note\d+/g)).toEqual(text.match(/note\d+/g));
    });
  });

  test("removing someone else's entry changes only that entry", () => {
    check(layout(existing), ({ text, entry: { name } }) => {
      const removed = edit(text, name, undefined);
      expect(data(removed)).toEqual(data(text, { [name]: undefined }));
      expect(isSubsequence(removed, text)).toBe(true);
    });
  });
});

describe("the written form", () => {
  const entry = { command: "x", args: [] };
  const add = (text) => json.open(text, ["s"]).edit("n", entry);

  test.each([
    ["", '{\n  "s": {\n    "n": {\n      "command": "x",\n      "args": []\n    }\n  }\n}\n'],
    ['{"s":{"a":1}}', '{"s":{"a":1,"n":{"command":"x","args":[]}}}'],
    [
      '{\r\n\t"s": {\r\n\t\t"a": 1.0, // mine\r\n\t},\r\n}',
      '{\r\n\t"s": {\r\n\t\t"a": 1.0, // mine\r\n\t\t"n": {\r\n\t\t\t"command": "x",\r\n\t\t\t"args": []\r\n\t\t},\r\n\t},\r\n}',
    ],
    ['{\n "s": null\n}', '{\n "s": {\n  "n": {\n   "command": "x",\n   "args": []\n  }\n }\n}'],
  ])("follows the layout of %j", (text, expected) => expect(add(text)).toBe(expected));

  test("keeps a file that has only comments", () => {
    expect(add("// mine")).toBe(`// mine\n${add("")}`);
  });

  test("leaves neighbours' comments when an entry goes", () => {
    const text = '{"s": {\n  "a": 1, // a\n  "n": {},\n  // b\n  "b": 2\n}}';
    expect(json.open(text, ["s"]).edit("n", undefined)).toBe(
      '{"s": {\n  "a": 1, // a\n  // b\n  "b": 2\n}}',
    );
    const tables = "# top\n[s.n]\nx = 1\n\n# about t\n[t]\n";
    expect(toml.open(tables, ["s"]).edit("n", undefined)).toBe("# top\n\n# about t\n[t]\n");
  });
});
