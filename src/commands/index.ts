import type { Define } from "../util/context.ts";

interface Listing {
  summary: string;
  /** Whether the words after `--` are a server's command line. */
  takesCommandLine?: boolean;
  load(): Promise<{ define: Define }>;
}

/** Only the command that runs is loaded. */
export const COMMANDS: Record<string, Listing> = {
  create: {
    summary: "Create, verify and register a server (the default)",
    load: () => import("./create.ts"),
  },
  install: {
    summary: "Register a project, a command or a URL in your clients",
    takesCommandLine: true,
    load: () => import("./install.ts"),
  },
  uninstall: {
    summary: "Remove a server from your clients",
    load: () => import("./uninstall.ts"),
  },
  list: {
    summary: "Show every server in every client",
    load: () => import("./list.ts"),
  },
  restore: {
    summary: "Undo the last change that this program made to a client's file",
    load: () => import("./restore.ts"),
  },
  add: {
    summary: "Add tools, resources, prompts, secrets, HTTP, Docker or OpenAPI",
    load: () => import("./add.ts"),
  },
  doctor: {
    summary: "Find out why a server does not work in a client, and repair it",
    takesCommandLine: true,
    load: () => import("./doctor.ts"),
  },
  inspect: {
    summary: "Show a server's tools, resources and prompts",
    takesCommandLine: true,
    load: () => import("./inspect.ts"),
  },
  call: {
    summary: "Run one tool of a server",
    takesCommandLine: true,
    load: () => import("./call.ts"),
  },
  dev: {
    summary: "Open a project in the official MCP Inspector",
    load: () => import("./dev.ts"),
  },
  pack: {
    summary: "Make a bundle for Claude Desktop, and a registry entry",
    load: () => import("./pack.ts"),
  },
};
