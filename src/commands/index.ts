import type { Define } from "./command.ts";

interface Listing {
  summary: string;
  /** Whether the words after `--` are a server's command line. */
  takesCommandLine?: boolean;
  load(): Promise<{ define: Define }>;
}

/** Only the command that runs is loaded. */
export const COMMANDS: Record<string, Listing> = {
  create: {
    summary: "Create a server, prove that it answers and register it (the default)",
    load: () => import("./create.ts"),
  },
};
