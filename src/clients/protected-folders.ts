import { join } from "node:path";
import { isHttp, type ServerEntry } from "../server/entry.ts";
import { isWithin } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import type { Client } from "./client.ts";

const PROTECTED_FOLDERS = ["Documents", "Desktop", "Downloads"];

/** macOS grants these folders to each app apart, so a check in the terminal proves nothing. */
export function protectedFolderAdvice(entry: ServerEntry, client: Client, host: Host) {
  if (host.platform !== "darwin" || !client.needsFolderAccess || isHttp(entry)) return undefined;
  // Its disks usually ignore letter case.
  const paths = [entry.command, ...entry.args, entry.cwd ?? ""]
    .map((word) => word.replace(/^--?[\w-]+=/, "").toLowerCase())
    .filter((word) => word.startsWith("/"));
  const folder = PROTECTED_FOLDERS.find((name) =>
    paths.some((path) => isWithin(path, join(host.home, name).toLowerCase())),
  );
  if (!folder) return undefined;
  return {
    message: `It uses ~/${folder}, which macOS may deny to ${client.label} although the terminal can read it.`,
    fix: "If it fails there with EPERM, allow the folder in System Settings, Privacy & Security, Files & Folders. Or move the project to a folder such as ~/code, and register it again.",
  };
}
