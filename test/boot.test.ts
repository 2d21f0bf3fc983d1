// The code cache may only ever make the program quicker.

import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox, succeeds } from "./support/sandbox.ts";

test("the CLI runs alike with no cache, a good one, a damaged one, and no room for one", async () => {
  const box = sandbox();
  const filter = (path) => !path.endsWith("cache");
  cpSync(join(box.bin, "../.."), box.path("copy"), { recursive: true, filter });
  const help = async () =>
    (await succeeds(box.exec(process.execPath, ["copy/bin/create-mcp-server.js", "--help"]))).all;
  const cache = box.path("copy/dist/cache", process.version);

  const first = await help();
  const saved = readdirSync(cache);
  expect(saved).toContainEqual(expect.stringMatching(/^main-/));
  expect(await help()).toBe(first);

  for (const [index, name] of saved.entries()) box.write(join(cache, name), "x".repeat(index * 50));
  expect(await help()).toBe(first);
  for (const name of saved) expect(box.read(join(cache, name))).not.toMatch(/^x*$/);

  // As after a loss of power: the right length and start, and zeros inside.
  for (const file of saved.map((name) => join(cache, name))) {
    const bytes = readFileSync(file);
    box.write(file, bytes.fill(0, 100, bytes.length - 100));
  }
  expect(await help()).toBe(first);

  rmSync(box.path("copy/dist/cache"), { recursive: true });
  box.write("copy/dist/cache", "");
  expect(await help()).toBe(first);
});
