import type { Fields } from "../util/json.ts";

/** What JSON does not allow, but some clients' files may hold. */
export type Leniency = "comments" | "trailing commas";

/** A config's text, opened at its table of servers. */
export interface ConfigDocument {
  servers: Fields;
  /** The offset of the first use of each. */
  leniencies: Partial<Record<Leniency, number>>;
  /** The text with one entry added, changed or, given `undefined`, removed. */
  edit(name: string, entry: Fields | undefined): string;
}

/** Pure text handling for one file format. `table` is the keys that lead to the servers. */
export interface ConfigFormat {
  maxBytes: number;
  /** Throws a ConfigSyntaxError, as the document's `edit` may too. */
  open(text: string, table: string[]): ConfigDocument;
}

/** What is wrong with a text, as the end of a sentence about it, and where. */
export class ConfigSyntaxError extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}
