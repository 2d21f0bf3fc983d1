import { Option } from "commander";
import type { Era } from "../mcp/connect.ts";
import type { Define } from "../util/context.ts";
import { jsonFlag, oneOf, yesFlag } from "../util/options.ts";
import { TARGET, type TargetFlags, targetFlags, WAIT_SECONDS, wireFlag } from "./target-flags.ts";

export interface CallFlags extends TargetFlags {
  server?: string;
  args?: string;
  era?: Era;
}

const EXAMPLES = `
Examples:
  call add_numbers a=3.5 b=1.2
  call search --server docs --args '{"query": "retry", "tags": ["http"]}'
  call echo message=hi --wire -- npx -y @modelcontextprotocol/server-everything`;

export const define: Define = (command, act) => {
  const flags = [
    new Option("--server <target>", `${TARGET} (default: this folder)`),
    new Option("--args <json>", "the arguments as a JSON object, sent as they are"),
    new Option("--era <era>", "legacy or modern (default: the first that it serves)").argParser(
      oneOf("--era", ["legacy", "modern"]),
    ),
    ...targetFlags(WAIT_SECONDS.call),
    wireFlag(),
    yesFlag(),
    jsonFlag(),
  ];
  for (const flag of flags) command.addOption(flag);
  command
    .usage("[options] [tool] [key=value...] [-- COMMAND ARG...]")
    .argument("[tool]", "the tool's name")
    .argument("[key=value...]", "arguments, typed by the tool's schema")
    .addHelpText("after", EXAMPLES)
    .action(
      act(async (context, tool: string | undefined, pairs: string[], parsed: CallFlags) =>
        (await import("../cli/commands/call/index.ts")).call(context, tool, pairs, parsed),
      ),
    );
};
