/** How to reach a server, in no client's particular form. */
export type ServerEntry = StdioEntry | HttpEntry;

export interface StdioEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
}

export interface HttpEntry {
  url: string;
  headers: Record<string, string>;
}

export function isHttp(entry: ServerEntry): entry is HttpEntry {
  return "url" in entry;
}

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
