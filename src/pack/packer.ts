import type { StdioEntry } from "../entry.ts";
import type { Target } from "../generate/target.ts";
import type { Runtime } from "../host.ts";
import type { Contents } from "./contents.ts";

/** What differs between the languages' bundles. */
export interface Packer {
  manifestVersion: string;
  /** The `server` of manifest.json. */
  server: { type: string; entry_point: string; mcp_config: { command: string; args: string[] } };
  /** Whether the project's own dependencies must be installed first. */
  needsInstall(runtime: Runtime): boolean;
  /** Writes nothing unless `build` is set. */
  ownFiles(target: Target, runtime: Runtime, options: { build: boolean }): Promise<Contents>;
  dependencies(target: Target, runtime: Runtime): Promise<Contents>;
  /** Readies a copy of the bundle's files, as its host would, and says how to start it. */
  entryIn(copy: string, target: Target, runtime: Runtime): Promise<StdioEntry>;
}
