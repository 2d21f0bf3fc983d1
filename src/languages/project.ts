import type { StdioEntry } from "../entry.ts";
import type { Runtime } from "../host.ts";

export const LANGUAGES = ["typescript", "python"] as const;
export type LanguageId = (typeof LANGUAGES)[number];

/** An MCP project on disk, ours or anyone's. */
export interface Project {
  /** `typescript` stands for any Node package. */
  language: LanguageId;
  dir: string;
  /** From its manifest, or else its folder. Not yet checked against any client's rules. */
  name: string;
  /** The tool that installs its dependencies, such as `pnpm` or `uv`. */
  packageManager: string;
  /** Whether its dependencies are installed and, if it needs a build, it is built. */
  isReady(): boolean;
  prepare(runtime: Runtime): Promise<void>;
  /** An absolute interpreter and an absolute script or module. Starts none of the project's code. */
  entry(runtime: Runtime): Promise<StdioEntry>;
}
