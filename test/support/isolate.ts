import { join } from "node:path";
import { inject } from "vitest";

// Code that a test imports, and not only the processes it starts, gets a scratch home.
const home = join(inject("run").root, "home");
for (const name of Object.keys(process.env)) {
  if (/^(XDG_|CLAUDE_|CODEX_|COPILOT_|GEMINI_|OPENCODE_|CLINE_|FLATPAK_|WSL_)/.test(name)) {
    delete process.env[name];
  }
}
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, "AppData", "Roaming"),
  LOCALAPPDATA: join(home, "AppData", "Local"),
});
