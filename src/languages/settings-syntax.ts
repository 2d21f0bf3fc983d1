/** The list of settings in a settings module. */
export interface SettingsList {
  /** The code of each entry. */
  entries: string[];
  inherits: boolean;
  /** Where a new setting can go, and how it is indented. */
  insertion: { offset: number; indent: string };
}

export const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
export const SETTING_FIELD = /^\s*["']?([A-Za-z_]\w*)["']?\s*:(.*)/s;

export const indentOf = (body: string) => body.match(/\n([ \t]+)\S/)?.[1];

/** The end of the line, if only a comment follows on it. */
export function afterComment(code: string, offset: number): number {
  return offset + (code.slice(offset).match(/^[ \t]*(?=\n|$)/)?.[0].length ?? 0);
}

/** A generated server does not read its `.env` while this variable is 1. */
export const SKIP_ENV_FILE = "MCP_SKIP_ENV_FILE";
