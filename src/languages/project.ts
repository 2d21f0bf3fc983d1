import type { StdioEntry } from "../server/entry.ts";
import type { Runtime } from "../util/host.ts";

export const LANGUAGES = ["typescript", "python"] as const;
export type LanguageId = (typeof LANGUAGES)[number];

export const PACKAGE_MANAGERS = {
  typescript: ["npm", "pnpm", "yarn", "bun"],
  python: ["uv", "pip"],
} as const;

/** What clients start, in a generated project. */
export const NODE_LAUNCHER = "launch.js";
export const PYTHON_LAUNCHER = "src/launch.py";

/** The version of what a generated project looks like, and of its record. */
export const PROJECT_FORMAT = 1;

/** What a generated project's manifest says of its origin. */
export interface ProjectRecord {
  format: number;
  /** Of the generator. */
  version: string;
  /** In Python, the server's name, which the distribution's may differ from. */
  name?: string;
  /** The import package, in Python. */
  package?: string;
  /** The one that was chosen. A lock file or an environment that is there counts for more. */
  packageManager?: string;
  /** Names of secrets. The settings module may declare more. */
  secrets?: string[];
}

/** An MCP project on disk, ours or anyone's. */
export interface Project {
  /** `typescript` stands for any Node package. */
  language: LanguageId;
  dir: string;
  /** From its manifest, or else its folder. Not yet checked against any client's rules. */
  name: string;
  /** Only in a project that we generated. */
  record: ProjectRecord | undefined;
  /** The tool that installs its dependencies, such as `pnpm` or `uv`. */
  packageManager: string;
  /** Whether its dependencies are installed and, if it needs a build, it is built. */
  isReady(): boolean;
  prepare(runtime: Runtime): Promise<void>;
  /** Where there is a quicker way to start the server. `prepare` must still follow. */
  prepareToRun?(runtime: Runtime): Promise<void>;
  /** An absolute interpreter and an absolute script or module. Starts none of the project's code. */
  entry(runtime: Runtime): Promise<StdioEntry>;
}
