import { describe, expect, test } from "vitest";
import { clientBox, machine } from "../support/clients.ts";

const DESKTOP = "claude_desktop_config.json";

describe("Claude Desktop on Windows", () => {
  const newest = "l/Claude-Data/claude_pzs8sxrjxfjjc";
  const packaged = "l/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude";
  const all = [newest, packaged, "r/Claude"].map((folder) => `${folder}/${DESKTOP}`);
  const left = (folder) => `${folder}/.user-data-left.Claude_pzs8sxrjxfjjc`;

  test.each([
    [all, newest],
    [all.slice(1), packaged],
    [[...all, left(newest)], packaged],
    [[...all, left(newest), left(packaged)], "r/Claude"],
    [[`${packaged}/Preferences`, all[2]], "r/Claude"],
    [[`${newest}/Preferences`, all[2], left("r/Claude")], newest],
    [["l/Packages/Claude_pzs8sxrjxfjjc/Settings/settings.dat"], "r/Claude"],
  ])("with %j", (files, folder) => {
    const { pathOf } = machine("win32", { APPDATA: "r", LOCALAPPDATA: "l" }, files);
    expect(pathOf("claude-desktop")).toBe(`${folder}/${DESKTOP}`);
  });

  test.runIf(process.platform === "linux")("is reached from WSL through wsl.exe", async () => {
    const box = clientBox({ WSL_DISTRO_NAME: "Ubuntu" });
    const script = (name, code) =>
      box.write(`bin/${name}`, `#!${process.execPath}\n${code}`, { mode: 0o755 });
    const variables = "APPDATA=C:\\Zoë\\Roaming\r\nLOCALAPPDATA=C:\\Zoë\\Local\r\n";
    script("cmd.exe", `process.stdout.write(${JSON.stringify(variables)}, "utf16le")`);
    script(
      "wslpath",
      `console.log("${box.work}" + process.argv[3].slice(2).replaceAll("\\\\", "/"))`,
    );
    const args = ["install", "--name", "demo", "--client", "claude-desktop", "--no-verify"];
    const install = (flags, PATH) =>
      box.json([...args, ...flags, "--", "/bin/cat"], { env: { PATH } });

    expect((await install([], box.work)).report.error.hint).toContain("--config");
    await install(["--env", "B=1"], box.path("bin"));
    await install(["--env", "A=2", "--force"], box.path("bin"));
    expect(box.readJson(`Zoë/Roaming/Claude/${DESKTOP}`).mcpServers.demo).toEqual({
      command: "wsl.exe",
      args: ["-d", "Ubuntu", "-e", "/bin/cat"],
      env: { A: "2", B: "1", WSLENV: "A:B" },
    });
  });
});
