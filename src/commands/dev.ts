import { Option } from "commander";
import type { Define } from "../util/context.ts";
import { UsageError } from "../util/errors.ts";

export interface DevFlags {
  port?: number;
  open: boolean;
}

export const define: Define = (command, act) => {
  command
    .argument("[dir]", "a project's folder or a server's script (default: this folder)")
    .addOption(
      new Option("--port <port>", "the Inspector's port (default: 6274, or a free one)").argParser(
        parsePort,
      ),
    )
    .option("--no-open", "print the address, and open no browser")
    .action(
      act(async (context, dir: string | undefined, flags: DevFlags) =>
        (await import("../cli/commands/dev.ts")).dev(context, dir, flags),
      ),
    );
};

function parsePort(typed: string): number {
  const port = Number(typed);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new UsageError("--port takes a whole number from 1 to 65535.");
}
