import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { backupFolder, copyOf, digestOf, listBackups } from "../../src/config/backups.ts";
import { clientBox } from "../support/clients.ts";

const ORIGINAL = '{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"a": {"n": 1.0}, // too\r\n\t},\r\n}';

describe("restore", () => {
  const restore = (box, ...flags) => box.json(["restore", "--client", "cursor", ...flags]);

  test("steps back through our changes, to no file at all", async () => {
    const box = clientBox();
    await box.install("cursor");
    const first = box.read(box.cursor);
    await box.cli(["uninstall", "demo", "--client", "cursor"]);
    expect((await box.json(["restore", "--yes"])).exitCode).toBe(2);
    expect((await restore(box, "--dry-run")).report.restored[0].diff).toContain('+     "demo"');
    await restore(box);
    expect(box.read(box.cursor)).toBe(first);
    await box.json(["restore", "--config", box.cursor]);
    expect(box.exists(box.cursor)).toBe(false);
    expect((await restore(box)).report.error.code).toBe("nothing-to-restore");
  });

  async function editedSince(edit) {
    const box = clientBox();
    box.write(box.cursor, `\ufeff${ORIGINAL}`);
    await box.install("cursor");
    const edited = edit(box.read(box.cursor));
    box.write(box.cursor, edited);
    return { box, edited };
  }

  test("does not discard later edits, and can keep them", async () => {
    const { box, edited } = await editedSince((text) => text.replace("mine", "edited"));
    expect((await restore(box, "--yes")).report.error.code).toBe("edited-since");
    expect(box.read(box.cursor)).toBe(edited);
    await restore(box, "--keep-edits");
    expect(box.read(box.cursor)).toBe(ORIGINAL.replace("mine", "edited"));
  });

  test("with --force puts back every byte, and saves what it overwrote", async () => {
    const { box, edited } = await editedSince((text) => text.slice(0, 20));
    const { report } = await restore(box, "--force");
    expect(box.read(box.cursor)).toBe(`\ufeff${ORIGINAL}`);
    expect(box.read(report.restored[0].savedCopy)).toBe(edited);
  });

  test("with --force and --dry-run names the other servers that would go", async () => {
    const { box } = await editedSince((text) => text.replace('"demo"', '"later": {}, "demo"'));
    expect((await restore(box, "--force", "--dry-run")).stderr).toContain(
      "would go, also those to later",
    );
  });

  test("offers only the changes in the scope that is named", async () => {
    const { box } = await editedSince((text) => text);
    const codeIn = async (scope) =>
      (await box.json(["restore", "--scope", scope])).report.error.code;
    expect([await codeIn("project"), await codeIn("user")]).toEqual([
      "nothing-to-restore",
      "usage",
    ]);
  });

  test("refuses a backup that was altered", async () => {
    const { box, edited } = await editedSince((text) => text);
    box.write(copyOf(listBackups(box.host)[0]), "{}");
    expect((await restore(box, "--force")).report.error.code).toBe("backup-damaged");
    expect(box.read(box.cursor)).toBe(edited);
  });

  test("reads version 1 of the backup format", async () => {
    const box = clientBox();
    const [before, after] = ['{"mcpServers":{}}', '{"mcpServers":{"a":{}}}'];
    const path = box.write(box.cursor, after);
    const stem = join(backupFolder(box.host), `001700000000000-${digestOf(path).slice(0, 16)}`);
    box.write(`${stem}.bak`, before);
    const subject = { action: "add", format: "json", table: ["mcpServers"], name: "a" };
    const digests = { before: digestOf(before), after: digestOf(after) };
    const time = "2023-11-14T22:13:20.000Z";
    box.write(
      `${stem}.json`,
      JSON.stringify({ version: 1, path, realPath: path, time, ...subject, ...digests }),
    );
    await restore(box);
    expect([readFileSync(path, "utf8"), readdirSync(backupFolder(box.host))]).toEqual([before, []]);
  });
});
