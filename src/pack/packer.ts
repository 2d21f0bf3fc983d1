import type { ProjectDraft } from "../generate/target.ts";
import type { StdioEntry } from "../server/entry.ts";
import type { Runtime } from "../util/host.ts";
import type { BundleFiles } from "./contents.ts";

/** What differs between the languages' bundles. */
export interface Packer {
  manifestVersion: string;
  /** The `server` of manifest.json. */
  server: { type: string; entry_point: string; mcp_config: { command: string; args: string[] } };
  /** Whether the project's own dependencies must be installed first. */
  needsInstall(runtime: Runtime): boolean;
  /** Writes nothing unless `build` is set. */
  ownFiles(
    target: ProjectDraft,
    runtime: Runtime,
    options: { build: boolean },
  ): Promise<BundleFiles>;
  dependencies(target: ProjectDraft, runtime: Runtime): Promise<BundleFiles>;
  /** Readies a copy of the bundle's files, as its host would, and says how to start it. */
  entryIn(copy: string, target: ProjectDraft, runtime: Runtime): Promise<StdioEntry>;
}
