// Commands mean the same in bash, PowerShell and cmd.exe, through the shims that npm writes on Windows.

import { realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { withoutComment } from "../../src/cli/comment.ts";
import { parseCommandLine } from "../../src/cli/program.ts";
import { findOnPath } from "../../src/util/path-lookup.ts";
import { shellLine } from "../../src/util/shell.ts";
import { clientBox, TINY } from "../support/clients.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { documentedCommands, pages } from "./shells-examples.ts";
import { condaTool } from "./support.ts";
import { startWindows } from "./windows/machine.ts";

const ECHO = "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)));\n";
/** `Legacy` passes arguments as PowerShell 5.1 does. */
const MODES = ["Standard", "Legacy"];
const CMD = { PROMPT: "$P$G" };

const listsIn = ({ stdout }) => stdout.split("\n").map((line) => JSON.parse(line));

const powerShell = async () => join(await condaTool("powershell=7.6"), "pwsh");

/** Writes npm's three shims for a script, and gives the folder that they are in. */
async function shimsFor(box, script) {
  const npm = realpathSync(findOnPath("npm", box.host));
  await createRequire(npm)("cmd-shim")(script, box.path("../shims/create-mcp-server"));
  return box.path("../shims");
}

async function inPowerShell(box, script, mode, lines) {
  const shims = await shimsFor(box, script);
  // That leaves the .ps1 shim, which PowerShell prefers on Windows.
  rmSync(join(shims, "create-mcp-server"));
  const text = [`$PSNativeCommandArgumentPassing = '${mode}'`, ...lines].join("\n");
  const env = {
    PATH: shims + delimiter + box.env.PATH,
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  };
  const args = ["-NoProfile", "-File", box.write("../lines.ps1", text)];
  return succeeds(box.exec(await powerShell(), args, { env }));
}

async function echoedByBash(lines) {
  const box = sandbox();
  const PATH = (await shimsFor(box, box.write("echo.js", ECHO))) + delimiter + box.env.PATH;
  return listsIn(await succeeds(box.exec("bash", ["-c", lines.join("\n")], { env: { PATH } })));
}

/** What each list of words parses to. A name alone, such as `add tool`, is an error in any shell. */
async function meanings(lists) {
  const parsed = [];
  for (const words of lists) {
    const { args, flags, commandLine } = await parseCommandLine(words).catch(({ message }) => ({
      args: message,
    }));
    parsed.push({ args, flags, commandLine });
  }
  return parsed;
}

function awkwardWords(characters) {
  const word = fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength: 8 });
  const known = ["--", "a,b", "-a.b", "@file", "007", "1e3", "1kb", "C:\\my tools\\a", "%PATH%"];
  return [...known, ...fc.sample(word, { seed: 1, numRuns: 100 })];
}

let documented = [];
let expected = [];
beforeAll(async () => {
  documented = await documentedCommands();
  expect(documented.length).toBeGreaterThan(40);
  expected = await meanings(await echoedByBash(documented));
});

test("no page shows a command that only some shells take", () => {
  const onlySome = /&&|^export |^[A-Z_]+=\S* \w|\$\(| '[^']*'( |$)|\\$|^(?!create-mcp-server).* # /;
  const lines = pages().flatMap(({ path, text }) =>
    [...text.matchAll(/^```sh\n(.*?)^```/gms)]
      .flatMap(([, block]) => block.split("\n"))
      .concat(text.match(/(?<=`)[a-z][^`\n]* && [^`\n]*(?=`)/g) ?? [])
      .filter((line) => onlySome.test(line))
      .map((line) => `${path}: ${line}`),
  );
  expect(lines).toEqual([]);
});

describe.each(MODES)("PowerShell, passing arguments in the %s way", (mode) => {
  async function echoed(lines) {
    const box = sandbox();
    return listsIn(await inPowerShell(box, box.write("echo.js", ECHO), mode, lines));
  }

  test("the documented commands mean what they do in bash", async () => {
    expect(await meanings(await echoed(documented))).toEqual(expected);
  });

  test("a printed command's words arrive intact", async () => {
    // The legacy way has no spelling for a double quote, or for a backslash before one that it adds.
    const words = awkwardWords(`a1 ,;'$\`%&|(){}#@-=.é’${mode === "Legacy" ? "" : '"\\'}`);
    expect(await echoed([shellLine(["create-mcp-server", ...words], "win32")])).toEqual([words]);
  });

  test("a server is registered and called", async () => {
    const box = clientBox();
    box.write("args.json", Buffer.from('\ufeff{"text": "from a file"}', "utf16le"));
    const { stdout, stderr } = await inPowerShell(box, box.bin, mode, [
      `create-mcp-server install --name tiny --client cursor,codex -- node "${TINY}" --flag`,
      "create-mcp-server call echo --server tiny --args args.json --wire",
      `'{"text": "from a pipe"}' | create-mcp-server call echo --args - --wire -- node "${TINY}"`,
      `create-mcp-server call echo --server tiny --args '{"text": "as typed"}' --wire`,
      "create-mcp-server list",
    ]);
    expect(box.readJson(box.cursor).mcpServers.tiny.args).toEqual([TINY, "--flag"]);
    expect(stdout).toMatch(/tiny +Codex/);
    expect(stderr).toContain('"text":"from a file"');
    expect(stderr).toContain('"text":"from a pipe"');
    expect(stderr).toContain(mode === "Legacy" ? "PowerShell 5.1" : '"text":"as typed"');
  });
});

describe("cmd.exe", () => {
  let windows: Awaited<ReturnType<typeof startWindows>>;
  beforeAll(async () => {
    windows = await startWindows();
  });
  afterAll(() => windows?.stop());

  async function echoed(lines) {
    const box = windows.sandbox();
    await shimsFor(
      { host: sandbox().host, path: box.local },
      box.local(box.write("echo.js", ECHO)),
    );
    const env = { Path: `${box.path("../shims")};${box.env.Path}` };
    const lists = [];
    for (const line of lines) lists.push(...listsIn(await succeeds(box.shell(line, { env }))));
    return lists;
  }

  test("the documented commands mean what they do in bash", async () => {
    // Each start is slow under Wine, and plain words cannot go wrong.
    const isRisky = (_, index) => /[^\w ./:-]| -- /.test(documented[index]);
    const lists = await echoed(documented.filter(isRisky));
    const words = lists.map((list) => withoutComment(list, { platform: "win32", env: CMD }));
    expect(await meanings(words)).toEqual(expected.filter(isRisky));
  });

  test("a printed command's words arrive intact", async () => {
    const words = awkwardWords("a1 ,;'$`&|(){}#@-=.\\");
    const line = shellLine(["create-mcp-server", ...words], "win32", CMD);
    expect(await echoed([line])).toEqual([words]);
  });

  test("after a global install, the repeat command has the bare name, and works", async () => {
    const box = windows.sandbox(CMD);
    const line = 'create-mcp-server "my tools" --tools ping,divide --no-install --no-git --json';
    const { repeat } = JSON.parse((await succeeds(box.shell(`${line} # a comment`))).stdout);
    expect(repeat).toMatch(/^create-mcp-server create "my tools" /);
    const other = windows.sandbox();
    await succeeds(other.shell(repeat));
    expect(other.exists("my tools\\src\\tools\\divide.ts")).toBe(true);
  });
});
