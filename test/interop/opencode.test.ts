// Both major versions of opencode, logged out and with no network, read both layouts as we edit them.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";
import { isolated, NEEDS_KEY, REMOTE } from "./isolated.ts";
import { npmTool } from "./support.ts";

const VERSION_2 = "@opencode/cli@2.2.5";
/** Version 2 connects in the background, so its first lists are empty or incomplete. */
const LIST_WHEN_SETTLED = `
  for attempt in $(seq 40); do
    list=$("$0" mcp list 2>&1)
    [ "$(echo "$list" | grep -cE '(✓|✗) ')" -ge "$1" ] && break
    sleep 1
  done
  echo "$list"`;

const programOf = async (spec) => join(await npmTool(spec), "opencode");

describe.runIf(process.platform === "linux").each(["opencode-ai@1.19.5", VERSION_2])(
  "%s",
  (spec) => {
    function setUp(scope) {
      const box = clientBox();
      const run = (command, ...args) =>
        box.json([command, "--client", "opencode", "--scope", scope, ...args]);
      const install = (name, ...args) => succeeds(run("install", "--name", name, ...args));
      const installLocal = (name) => install(name, "--env", "DEMO_API_KEY=value", ...NEEDS_KEY);

      /** Checks that opencode and our list have these servers, and that only they connect. */
      async function expectConnected(names) {
        await install("broken", "--no-verify", ...NEEDS_KEY.with(-1, "ABSENT_KEY"));
        const script = ["-c", LIST_WHEN_SETTLED, await programOf(spec), String(names.length + 1)];
        const { all } = await isolated(box, "sh", script);
        const connected = [...all.matchAll(/✓ (\S+) .*connected/g)].map(([, name]) => name);
        expect(connected.sort(), all).toEqual(names);
        const listed = (await run("list")).report.servers.map(({ name }) => name);
        expect(listed).toEqual(["broken", ...names]);
      }
      return { box, run, install, installLocal, expectConnected };
    }

    test.each(["user", "project"])(
      "connects to servers in both tables, in the %s scope",
      async (scope) => {
        const { box, run, install, installLocal, expectConnected } = setUp(scope);
        await installLocal("flat");
        const add = [
          "mcp",
          "add",
          "theirs",
          ...(scope === "user" ? ["--global"] : []),
          ...NEEDS_KEY,
        ];
        await succeeds(isolated(box, await programOf(VERSION_2), add));
        await installLocal("nested");
        await installLocal("removed");
        await install("remote", ...REMOTE, "--token-env", "DEMO_TOKEN");
        expect((await run("uninstall", "servers")).report.error.code).toBe("not-registered");
        await succeeds(run("uninstall", "removed"));
        await succeeds(run("uninstall", "theirs"));
        await succeeds(run("restore"));

        const { mcp } = box.readJson(box.fileOf("opencode", scope));
        expect(Object.keys(mcp.servers)).toEqual(["theirs", "nested", "remote"]);
        await expectConnected(["flat", "nested", "remote", "theirs"]);
      },
    );

    test("connects to a version 1 server that is named servers", async () => {
      const { installLocal, expectConnected } = setUp("user");
      await installLocal("servers");
      await installLocal("other");
      await expectConnected(["other", "servers"]);
    });
  },
);
