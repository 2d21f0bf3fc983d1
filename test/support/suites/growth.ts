// A sequence of `add` commands, and what it must give in either language.

import { rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { envLine } from "../../../src/secrets/env-file.ts";
import { withServer } from "../mcp.ts";
import { succeeds } from "../sandbox.ts";
import { AWKWARD_TEXT } from "./examples.ts";

const PARAMETERS = [
  "city:string:City: its name",
  "days?:integer",
  "ratio?:Number",
  "units?:enum(F, C)",
  "tags?:string[]",
  "from?:str",
  "then?:bool",
  "schema?:int[]",
  "maxResults?:int",
];
export const SECRET = "a\"b'c`d #e $f ${HOME} \\n \n é\\";

export async function growProject(box, cwd) {
  const add = (args, env) => succeeds(box.cli(["add", ...args], { cwd, env }));
  await add(["tool", "getForecast", ...PARAMETERS.flatMap((parameter) => ["--param", parameter])]);
  await add(["tool", "class", "--description", AWKWARD_TEXT]);
  await add(["resource", "notes"]);
  await add(["resource", "user-profile", "--param", "id:string"]);
  await add(["prompt", "notes", "--param", "topic:string", "--param", "tone?:enum(dry,warm)"]);
  const { all } = await add(["secret", "api-key"], { API_KEY: SECRET });
  expect(all).not.toContain("#e");
  if (process.platform !== "win32")
    expect(statSync(box.path(cwd, ".env")).mode & 0o777).toBe(0o600);
  await succeeds(box.exec("git", ["check-ignore", ".env"], { cwd }));
  await add(["secret", "UNSET_KEY"]);
}

export function checkGrownServer(entry) {
  return withServer(entry, async ({ client, tools, call, data }) => {
    const byName = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
    expect(byName.class.description).toBe(AWKWARD_TEXT);
    expect(byName.get_forecast.inputSchema).toMatchObject({
      required: ["city"],
      properties: {
        city: { type: "string", description: "City: its name" },
        units: { enum: ["F", "C"] },
        from: { type: "string" },
        tags: { items: { type: "string" } },
      },
    });
    for (const from of ["null", "[1]", '{"a":1}']) {
      const input = {
        city: "Oslo",
        days: 2,
        ratio: 0.5,
        units: "C",
        tags: ["a"],
        from,
        schema: [1],
        maxResults: 3,
      };
      expect(await data("get_forecast", input)).toEqual(input);
    }
    for (const bad of [{}, { city: "x", days: 1.5 }, { city: "x", units: "K" }])
      expect((await call("get_forecast", bad)).isError).toBe(true);
    const { contents } = await client.readResource({ uri: "resource:///user-profile/a%20b" });
    expect(JSON.parse(contents[0].text)).toEqual({ id: "a b" });
    const { messages } = await client.getPrompt({ name: "notes", arguments: { topic: "tides" } });
    expect(messages[0].content.text).toContain("tides");
  });
}

/** The project has a tool `reveal(name)` that gives a setting, or else a variable, as hex. */
export async function checkSecrets(box, cwd, entry) {
  const unit = fc.constantFrom(
    '"',
    "'",
    "`",
    "\\",
    "#",
    " ",
    "$",
    "${A}",
    "\n",
    "\r",
    "\t",
    "n",
    "=",
    "é",
    "\u2028",
  );
  const values = fc.sample(fc.string({ unit, minLength: 1 }), { seed: 2027, numRuns: 150 });
  const typed = {
    SPACED: "a b",
    HASH: "pa#ss",
    COMMENTED: "x",
    LEADING_HASH: "#abc",
    ONLY_COMMENT: "",
    QUOTE_HASH: "a'#b",
    LINES: "a\nb",
    SINGLE: "a $b",
    EXPORTED: "y",
    EMPTY: "",
    SLASHES: "x\\\\y",
    WINDOWS: "C:\\bin\\avf",
  };
  const byHand =
    "# note\nLEADING_HASH=#abc\nONLY_COMMENT= # why\nQUOTE_HASH=a'#b\nLINES='a\nb'#why\nLOG_LEVEL=WARNING\nSPACED = a b \nHASH=pa#ss\nCOMMENTED=x # why\nSINGLE='a $b'\nexport EXPORTED=y\nEMPTY=\nSLASHES='x\\\\y'\nWINDOWS=\"C:\\bin\\avf\"\n";
  const generated = values.map((value, index) => envLine(`V${index}`, value)).join("\n");
  const saved = box.read(`${cwd}/.env`);
  box.write(`${cwd}/.env`, `\ufeff${saved}${byHand}${generated}`.replaceAll("\n", "\r\n"));
  await withServer(entry, async ({ data, error }) => {
    const reveal = async (name) =>
      Buffer.from((await data("reveal", { name })).hex, "hex").toString();
    expect(await reveal("API_KEY")).toBe(SECRET);
    for (const [name, value] of Object.entries(typed))
      expect([name, await reveal(name)]).toEqual([name, value]);
    for (const [index, value] of values.entries()) expect(await reveal(`V${index}`)).toBe(value);
    expect(await error("reveal", { name: "UNSET_KEY" })).toBe(
      `UNSET_KEY is not set. Add it to ${box.path(cwd, ".env")}, or to this server's settings in the client, and restart the server.`,
    );
  });

  box.write(`${cwd}/.env`, Buffer.from("\ufeffA=1\r\n", "utf16le"));
  expect((await box.exec(entry.command, entry.args)).stderr).toContain(".env is not UTF-8 text");

  box.write(`${cwd}/.env`, "LOG_LEVEL=loud\n");
  expect((await box.exec(entry.command, entry.args)).stderr).toMatch(
    /Check .*\.env and the environment:.*LOG_LEVEL/s,
  );
  // As some name their virtual environment.
  rmSync(box.path(cwd, ".env"));
  box.write(`${cwd}/.env/pyvenv.cfg`, "");
  await succeeds(box.exec(entry.command, entry.args));
  rmSync(box.path(cwd, ".env"), { recursive: true });

  const shared = ["install", "--client", "cursor", "--scope", "project", "--env", "API_KEY=x"];
  expect((await box.cli(shared, { cwd })).stderr).toContain("one of this project's secrets");

  // As in a fresh clone.
  const { all } = await succeeds(
    box.cli(["install", "--client", "cursor"], { cwd, env: { API_KEY: SECRET } }),
  );
  expect(all).toContain("Set UNSET_KEY in");
  expect(box.read(`${cwd}/.env`)).toBe(saved);
  expect(all + box.read("../home/.cursor/mcp.json")).not.toContain("#e");
}
