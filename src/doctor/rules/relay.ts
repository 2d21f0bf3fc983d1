import { existsSync } from "node:fs";
import type { LocalTarget } from "../../targets/target.ts";
import { error, type Finding } from "../finding.ts";

/** The other rules judge the server behind a relay. This one judges what the relay needs. */
export function relayFinding({ relay, entry }: LocalTarget): Finding | undefined {
  if (!relay) return undefined;
  // Where the server shares a missing path, its own finding has the repair.
  const node = relay.node === entry.command ? [] : [relay.node];
  const dir = entry.args.some((arg) => arg.startsWith(relay.dir)) ? [] : [relay.dir];
  const missing = [relay.script, ...node, ...dir].find((path) => !existsSync(path));
  if (!missing) return undefined;
  return error(
    "path-missing",
    `It reloads on each save through ${missing}, which does not exist.`,
    "Run the install command again with --watch --force, or with --force alone for a plain entry.",
  );
}
