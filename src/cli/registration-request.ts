import type { ClientSelection } from "../clients/locations.ts";
import type { Portable } from "../clients/portable.ts";
import type { Server } from "../clients/shape.ts";
import type { ServerEntry } from "../server/entry.ts";

export interface RegistrationRequest extends ClientSelection {
  name: string;
  /** With the variables of `--env` already in it. */
  entry: ServerEntry;
  /** Variables or headers that the client is to take from its own environment. */
  references?: Server["references"];
  /** The names and values that are public, whatever they look like. */
  cleared?: string[];
  /** What the project and local scopes refer to. It need not exist yet. */
  projectDir: string;
  /** Set where the entry is to work in any clone. Its command is then a bare name. */
  portable?: Portable;
  force?: boolean;
  /** Asks nothing, and lets a conflict or a running client pass, since nothing will be written. */
  dryRun?: boolean;
}
