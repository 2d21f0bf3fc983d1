import { isUtf8 } from "node:buffer";
import { CliError } from "../util/errors.ts";
import { differingKeys, type Fields } from "../util/json.ts";
import {
  type ConfigDocument,
  type ConfigFormat,
  ConfigSyntaxError,
  type Leniency,
} from "./format.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { lineNumberAt } from "./text.ts";

export type Syntax = Leniency | "a byte-order mark";

/** A file that holds a table of servers. */
export interface ConfigFile {
  path: string;
  format: "json" | "toml";
  /** The keys that lead to the table. */
  table: string[];
  /** For each kind of syntax, a client that reads this file and fails on it. */
  rejectedBy?: Partial<Record<Syntax, string>>;
  /** Whether it is meant for a repository. Other files are created private. */
  shared?: boolean;
}

/** A config as it was read. */
export interface Config {
  file: ConfigFile;
  snapshot: Snapshot;
  servers: Fields;
  hasByteOrderMark: boolean;
  /** Why a client cannot load this file although we can read it. */
  rejection: CliError | undefined;
  /** The text with one entry set or removed. Unchecked, and so quick. */
  draft(name: string, entry: Fields | undefined): string;
  /** The same as bytes, parsed again to confirm that this entry and no other has changed. */
  edited(name: string, entry: Fields | undefined): Buffer;
}

export async function loadFormat(id: ConfigFile["format"]): Promise<ConfigFormat> {
  return (await (id === "toml" ? import("./toml.ts") : import("./json.ts"))).format;
}

/** A missing file reads as an empty one. Throws a CliError with the path, line and cause. */
export async function readConfig(file: ConfigFile): Promise<Config> {
  const format = await loadFormat(file.format);
  return parseConfig(file, takeSnapshot(file.path, format.maxBytes), format);
}

export function parseConfig(file: ConfigFile, snapshot: Snapshot, format: ConfigFormat): Config {
  const bytes = snapshot.bytes ?? Buffer.alloc(0);
  const whole = bytes.toString();
  const hasByteOrderMark = whole.startsWith("\ufeff");
  const text = hasByteOrderMark ? whole.slice(1) : whole;
  const refusal = (fault: string, offset: number, hint = "Correct that line, then try again.") =>
    new CliError("config-invalid", `${file.path}, line ${lineNumberAt(text, offset)}, ${fault}.`, {
      hint: `It was left as it is. ${hint}`,
    });
  const located = <Result>(work: () => Result) => {
    try {
      return work();
    } catch (error) {
      throw error instanceof ConfigSyntaxError ? refusal(error.message, error.offset) : error;
    }
  };
  // UTF-16 without a byte-order mark is valid UTF-8, but full of zeros.
  if (!isUtf8(bytes) || bytes.includes(0)) {
    const offset = text.search(/[\ufffd\0]/);
    throw refusal("is not UTF-8 text", offset, "Save it as UTF-8, then try again.");
  }

  const { servers, leniencies, edit } = located(() => format.open(text, file.table));
  const [rejection] = Object.entries(leniencies).flatMap(([syntax, offset]) => {
    const client = file.rejectedBy?.[syntax as Leniency];
    return client ? refusal(`has ${syntax}, which ${client} cannot read`, offset) : [];
  });
  const draft: ConfigDocument["edit"] = (name, entry) => located(() => edit(name, entry));
  const edited: Config["edited"] = (name, entry) => {
    const result = draft(name, entry);
    if (holdsExactly(format, result, file.table, { ...servers, [name]: entry })) {
      return Buffer.from(result);
    }
    throw new CliError("config-layout", `${file.path} is laid out in a way that is not handled.`, {
      hint: "It was left as it is. Edit it yourself: install --print shows the entry.",
    });
  };
  return { file, snapshot, servers, hasByteOrderMark, rejection, draft, edited };
}

function holdsExactly(
  format: ConfigFormat,
  text: string,
  table: string[],
  servers: Fields,
): boolean {
  try {
    return differingKeys(format.open(text, table).servers, servers).length === 0;
  } catch (error) {
    if (error instanceof ConfigSyntaxError) return false;
    throw error;
  }
}
