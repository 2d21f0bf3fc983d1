import type { Define } from "../util/context.ts";
import { UsageError } from "../util/errors.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";

export interface PackFlags {
  output?: string;
  namespace?: string;
  bundleUrl?: string;
  dryRun?: boolean;
}

export function namespaceProblem(typed: string): string | undefined {
  return /^[a-z\d-]+(\.[a-z\d-]+)+$/i.test(typed.trim())
    ? undefined
    : "A namespace is io.github.YOUR-NAME, or a domain of yours in reverse, such as com.acme.";
}

function parseNamespace(typed: string): string {
  const problem = namespaceProblem(typed);
  if (problem) throw new UsageError(`--namespace does not take "${typed}".`, problem);
  return typed.trim();
}

function parseBundleUrl(typed: string): string {
  const url = URL.parse(typed);
  if (url?.protocol === "https:" && !url.username && !url.password) return url.href;
  throw new UsageError("--bundle-url takes a public https URL, without a name or password.");
}

export const define: Define = (command, act) => {
  command
    .argument("[dir]", "the project (default: this folder)")
    .option(
      "-o, --output <path>",
      "the bundle's file or folder (default: NAME-VERSION.mcpb in the project)",
    )
    .option(
      "--namespace <name>",
      "yours in the MCP registry, such as io.github.you (default: from the GitHub remote)",
      parseNamespace,
    )
    .option(
      "--bundle-url <url>",
      "where you will upload the bundle, to list it in server.json",
      parseBundleUrl,
    );
  for (const flag of [yesFlag(), dryRunFlag(), jsonFlag()]) command.addOption(flag);
  command.action(
    act(async (context, dir: string | undefined, flags: PackFlags) => {
      const { pack } = await import("../cli/commands/pack.ts");
      return pack(context, dir ?? ".", flags);
    }),
  );
};
