import type { Host } from "../util/host.ts";

/** The machine, and the folder that the project and local scopes refer to. */
export interface ConfigRoots {
  host: Host;
  projectDir: string;
}
