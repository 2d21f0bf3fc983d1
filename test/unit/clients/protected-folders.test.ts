import { expect, test } from "vitest";
import { registrationOf } from "../../../src/cli/views/registrations.ts";
import { planInstall } from "../../../src/clients/plan.ts";
import { launchFindings } from "../../../src/doctor/rules/launch.ts";
import { sandbox } from "../../support/sandbox.ts";

test.each([
  ["darwin", "claude-desktop", "Documents/app", true],
  ["darwin", "claude-desktop", "desktop", true],
  ["darwin", "claude-desktop", "Downloads/a/b", true],
  ["darwin", "claude-desktop", "Documents-old", false],
  ["darwin", "claude-desktop", "code/Documents", false],
  ["darwin", "codex", "Documents/app", false],
  ["linux", "claude-desktop", "Documents/app", false],
])("on %s, %s and ~/%s get a warning: %s", async (platform, client, folder, isWarned) => {
  const box = sandbox();
  const host = { ...box.host, platform };
  const roots = { host, projectDir: box.work };
  const script = box.write(`${box.home}/${folder}/server.js`, "");
  const entry = { command: process.execPath, args: [script], env: {} };
  const selection = { clients: [client], scope: "user" };
  const [change] = await planInstall("demo", { entry, references: {} }, selection, roots);
  expect(registrationOf(change, roots).notes.join().includes("macOS may deny")).toBe(isWarned);

  const registered = { location: change.locations[0] };
  const target = { name: "demo", entry, registered, environment: { cwd: box.home, env: {} } };
  const findings = await launchFindings(target, { host });
  expect(findings.map(({ code }) => code)).toEqual(isWarned ? ["path-protected"] : []);
});
