import type { ConfigFile, Syntax } from "../config/config.ts";
import type { Host } from "../util/host.ts";
import type { Fields } from "../util/json.ts";
import type { Expansion } from "./expansion.ts";
import type { ClientId, Scope } from "./ids.ts";
import type { ConfigRoots } from "./roots.ts";
import type { Shape } from "./shape.ts";

/** How a client reads one file. */
export interface Dialect {
  format: ConfigFile["format"];
  table: string[];
  /** The key of a second table of servers inside the first, which a file may have. */
  innerTable?: string;
  /** Keys in the table that hold the client's own settings, unless they hold a server. */
  settingKeys?: string[];
  /** The syntax that the client is known to fail on. */
  rejects: Syntax[];
  shape: Shape;
  expansion: Expansion;
}

/** A file, with whatever differs there from the client's usual dialect. */
export interface ConfigPath extends Partial<Dialect> {
  path: string;
  /**
   * A `deprecated` file is still read, and an `ignored` one is not. A `borrowed` one is another
   * client's, which only newer versions of this one read. None is chosen for writing.
   */
  status?: "deprecated" | "ignored" | "borrowed";
  /** A file that does not exist yet, and that the client would read instead if it did. */
  hiddenBy?: string;
  /** Set where the client runs on Windows, and we run in this WSL distribution. */
  wslDistro?: string;
}

/** One row of the table. An optional fact that is left out is not known. */
export interface Client {
  id: ClientId;
  label: string;
  dialect: Dialect;
  /** The scopes it has, the one that wins first. In each, the file that wins comes first. */
  scopes: Partial<Record<Scope, (roots: ConfigRoots) => ConfigPath[]>>;
  /** Paths that show it to be installed. By default, the folder of its user file. */
  traces?(host: Host): string[];
  /** Its program's name on the PATH. */
  executable?: string;
  /** `onLoad` where it also refuses such a name in a file that was edited by hand. */
  names?: { pattern: RegExp; allowed: string; reserved?: string[]; onLoad?: boolean };
  /** How long a tool's name can be, once it has put the server's before it. */
  longestToolName?(server: string): number;
  /** The types that it takes beside a URL, where it needs one. */
  remoteTypes?: string[];
  /** What supplies an entry's command, such as an extension. Such an entry is not checked. */
  suppliedBy?(entry: Fields): string | undefined;
  /** Whether it can open with revision 2026-07-28, or only with `initialize`. */
  speaksModern?: boolean;
  /** False for a desktop app, which may be opened without a shell. */
  runsInTerminal?: boolean;
  readsEnvFile?: boolean;
  /** Whether a variable's value may be a number too. */
  acceptsUnquotedValues?: boolean;
  /** Whether it copies an old file once and leaves it, so that entries there may be stale. */
  leavesMigratedFile?: boolean;
  /** The variable in which it gives a server the project's folder. */
  projectDirVariable?: string;
  /** The folders that it adds to the system's PATH. Without this, an app asks the login shell. */
  extraPath?: string;
  /** Where it runs on Windows while we run in WSL: our distribution. It shares no file then. */
  wslDistro?(host: Host): string | undefined;
  /** Reads the approvals and switches that it keeps apart from an entry. */
  entryStatus?(query: StatusQuery): Promise<EntryStatus>;
  /** Which of the client's own variables a server gets. */
  inherits?: "all" | "all but secrets" | "basics";
  /** A file or folder, or else where to look in the app. */
  logs?(roots: ConfigRoots, name: string): { path: string } | { advice: string };
  /** How long it waits for a server by default, the setting that changes that, and its value. */
  startupTimeout?: { ms: number; setting: string; chosenMs(entry: Fields, host: Host): number };
  /** Whether it is running now, and would write this file back from memory. */
  wouldOverwrite?(location: ConfigPath, host: Host): boolean;
  /**
   * How a portable entry finds the project's folder: by the client's variable for it, or by asking
   * Git, where the client starts servers in that folder or any below it.
   */
  portableRoot?: { variable: string } | "git";
  /** Whether macOS is known to deny its servers folders such as ~/Documents. */
  needsFolderAccess?: boolean;
  /** What the user must do for the client to load a changed config. */
  reload: string;
  /** What it asks before it starts a server. */
  approval?: Partial<Record<Scope, string>>;
}

export type EntryStatus = "enabled" | "disabled" | "unapproved";

export interface StatusQuery {
  name: string;
  client: Client;
  scope: Scope;
  /** The config file that holds the entry. */
  path: string;
  roots: ConfigRoots;
  /** Gives a table of a settings file. It is empty if the file is missing or broken. */
  read(path: string, table?: string[]): Promise<Fields>;
}
