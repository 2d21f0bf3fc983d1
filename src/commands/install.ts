import { Option } from "commander";
import {
  configFlag,
  type RegisterFlags,
  type RemoteFlags,
  registerFlags,
  remoteFlags,
} from "../cli/options.ts";
import type { Define } from "../util/context.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";

export interface InstallFlags extends RegisterFlags, RemoteFlags {
  name?: string;
  url?: string;
  config?: string;
  verify: boolean;
  print?: boolean;
  dryRun?: boolean;
}

const EXAMPLES = `
Examples:
  install --client claude-code,cursor            the project in this folder
  install server.py --client claude-desktop      a script with a .venv beside it
  install --name files --client codex -- npx -y @modelcontextprotocol/server-filesystem .
  install --name docs --client vscode --url https://example.com/mcp --token-env DOCS_TOKEN`;

export const define: Define = (command, act) => {
  const flags = [
    new Option("--name <name>", "the server's name in the clients (default: the project's)"),
    ...registerFlags(),
    new Option("--url <url>", "register a remote server"),
    ...remoteFlags(),
    configFlag(),
    new Option("--no-verify", "do not start the server first"),
    new Option("--print", "print the entry, and write nothing"),
    dryRunFlag(),
    yesFlag(),
    jsonFlag(),
  ];
  for (const flag of flags) command.addOption(flag);
  command
    .usage("[options] [dir | --url URL | -- COMMAND ARG...]")
    .argument("[dir]", "a project's folder or a server's script (default: this folder)")
    .addHelpText("after", EXAMPLES)
    .action(
      act(async (context, dir: string | undefined, parsed: InstallFlags) => {
        const { install } = await import("../cli/commands/install/index.ts");
        return install(context, dir, parsed);
      }),
    );
};
