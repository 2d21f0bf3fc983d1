import { afterAll, beforeAll, expect, test } from "vitest";
import { succeeds } from "../../support/sandbox.ts";
import { startWindows } from "./machine.ts";

let windows: Awaited<ReturnType<typeof startWindows>>;
beforeAll(async () => {
  windows = await startWindows();
});
afterAll(() => windows?.stop());

test("the globally installed command runs in cmd.exe, beside Python and uv", async () => {
  const line = "create-mcp-server --version && python --version && uv --version";
  const { stdout } = await succeeds(windows.sandbox().shell(line));
  expect(stdout).toMatch(/^\d+\.\d+\.\d+\nPython 3\.11\.\d+\nuv \d/);
});
