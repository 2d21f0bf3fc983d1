// The copy of the relay that entries run, which outlives npx's cache and this program.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { backupFolder } from "../config/backups.ts";
import { PRIVATE_FOLDER, replaceFile } from "../util/atomic-write.ts";
import type { Host } from "../util/host.ts";
import { makeFolders } from "../util/owner.ts";
import { PACKAGE_ROOT } from "../util/self.ts";

const SCRIPT = "mcp-relay.cjs";
const BUNDLED = join(PACKAGE_ROOT, "dist", "relay");

export const BUNDLED_RELAY = join(BUNDLED, SCRIPT);

export const storedRelay = (host: Host) => join(dirname(backupFolder(host)), "relay", SCRIPT);

export function storeRelay(host: Host): void {
  const folder = dirname(storedRelay(host));
  makeFolders(folder, PRIVATE_FOLDER);
  for (const name of readdirSync(BUNDLED)) {
    const [path, content] = [join(folder, name), readFileSync(join(BUNDLED, name))];
    if (!existsSync(path) || !content.equals(readFileSync(path))) replaceFile(path, content);
  }
}
