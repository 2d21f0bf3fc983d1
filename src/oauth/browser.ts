import { spawn } from "node:child_process";
import type { Host } from "../util/host.ts";
import { findOnPath, systemProgram } from "../util/path-lookup.ts";
import { isSecure } from "./addresses.ts";

/** The program that opens an address, and its first arguments. No shell ever reads the address. */
export function browserCommand(host: Host): string[] | undefined {
  const { platform, env } = host;
  const found = (name: string) => {
    const path = findOnPath(name, host);
    return path ? [path] : undefined;
  };
  if (env.BROWSER) return found(env.BROWSER);
  if (platform === "win32") return [systemProgram("rundll32.exe"), "url.dll,FileProtocolHandler"];
  if (platform === "darwin") return ["/usr/bin/open"];
  const inWindows = env.WSL_DISTRO_NAME ? found("wslview") : undefined;
  return inWindows ?? (env.DISPLAY || env.WAYLAND_DISPLAY ? found("xdg-open") : undefined);
}

/** A failure is ignored, since the address is printed too. The browser outlives this program. */
export function openBrowser(url: URL, host: Host): void {
  const [program, ...args] = browserCommand(host) ?? [];
  if (!program || !isSecure(url)) return;
  try {
    spawn(program, [...args, url.href], { env: host.env, stdio: "ignore", detached: true })
      .on("error", () => {})
      .unref();
  } catch {
    // Node refuses to start a batch file, which would need a shell.
  }
}
