// Holds the source to the layout in CONTRIBUTING.md.

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { CLIENT_IDS } from "../../src/clients/ids.ts";
import { LANGUAGES } from "../../src/languages/index.ts";
import { filesIn } from "../../src/util/files.ts";
import { CHECKOUT } from "../support/packed-cli.js";

/** A folder may import only from those in later rows. */
const LAYERS = [
  ["main.ts"],
  ["cli"],
  ["addons", "doctor", "pack", "upgrade"],
  ["targets", "oauth", "contract"],
  ["project"],
  ["languages", "clients", "mcp", "relay"],
  ["server", "config"],
  ["draft", "schema", "secrets"],
  ["util"],
];

const SOURCE = join(CHECKOUT, "src");
/** At the start of a line, so that code inside a string does not count. Types count too. */
const IMPORT = /^(?:import|export|\}) (?:.* )?from "([^"]+)"|\bimport\("([^"]+)"\)/gm;

const texts = new Map(
  filesIn(SOURCE).map((file) => [file, readFileSync(join(SOURCE, file), "utf8")]),
);
const imports = [...texts].flatMap(([file, text]) =>
  [...text.matchAll(IMPORT)].map(([, eager, lazy]) => {
    const name = eager ?? lazy;
    const target = name.startsWith(".") ? posix.join(posix.dirname(file), name) : name;
    return { file, target, isLazy: lazy !== undefined };
  }),
);
const internal = imports.filter(({ target }) => texts.has(target));

const folderOf = (file) => file.split("/")[0];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(folderOf(file)));
const importersOf = (pattern) => [
  ...new Set(imports.filter(({ target }) => pattern.test(target)).map(({ file }) => file)),
];
const filesWith = (pattern) =>
  [...texts].filter(([, text]) => pattern.test(text)).map(([file]) => file);
const foldersOf = (files) => [...new Set(files.map(folderOf))];

test("every file but main.ts lies in a folder that has a layer", () => {
  expect(foldersOf([...texts.keys()]).sort()).toEqual(LAYERS.flat().sort());
});

test("imports go only downward", () => {
  expect(internal.length).toBeGreaterThan(texts.size);
  const upward = internal.filter(
    ({ file, target }) => folderOf(file) !== folderOf(target) && layerOf(target) <= layerOf(file),
  );
  expect(upward).toEqual([]);
});

test("no files import one another in a cycle", () => {
  const cleared = new Set();
  const visit = (file, path) => {
    expect(path, "a cycle").not.toContain(file);
    if (cleared.has(file)) return;
    for (const { target } of internal.filter((edge) => edge.file === file))
      visit(target, [...path, file]);
    cleared.add(file);
  };
  visit("main.ts", []);
  visit("relay/main.ts", []);
  visit("contract/standalone.ts", []);
  expect(
    [...texts.keys()].filter((file) => file.endsWith(".ts") && !cleared.has(file)),
    "never imported",
  ).toEqual([]);
});

test("each outside library that matters has one home", () => {
  expect(foldersOf(importersOf(/^(commander|@clack)/))).toEqual(["cli"]);
  expect(foldersOf(importersOf(/^@modelcontextprotocol/))).toEqual(["mcp"]);
  expect(importersOf(/^execa/)).toEqual(["util/process.ts"]);
});

test("only a command, an add-on, an SDK, the proxy library, a file format, the prompts or the tokens load lazily", () => {
  const allowed =
    /^oauth\/authorizer|^cli\/commands\/|^addons\/\w+\/apply|-sdk\.ts$|undici$|\/(json|toml|yaml|terminal)\.ts$/;
  expect(imports.filter(({ isLazy, target }) => isLazy && !allowed.test(target))).toEqual([]);
});

test("only clients/ names a client, and nothing tests for a language by its id", () => {
  expect(foldersOf(filesWith(new RegExp(`"(${CLIENT_IDS.join("|")})"`)))).toEqual(["clients"]);
  const ids = LANGUAGES.map(({ id }) => id).join("|");
  expect(filesWith(new RegExp(`(language|\\.id) [!=]== "(${ids})"`))).toEqual([]);
});

test("only cli/ui/ writes to the terminal", () => {
  const writers = filesWith(/^[^"`/]*\b(process\.std(out|err)\.write|console\.\w+)\(/m);
  expect(writers.filter((file) => !file.startsWith("cli/ui/"))).toEqual(["contract/standalone.ts"]);
});
