import { VERSION } from "../util/self.ts";

/** The version of what a generated project looks like, and of its record. */
export const PROJECT_FORMAT = 1;

export const NEW_RECORD = { format: PROJECT_FORMAT, version: VERSION };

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
