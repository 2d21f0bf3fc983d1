import { createHash } from "node:crypto";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { applyChanges } from "../../draft/transaction.ts";
import { type Bundle, type BundleSource, makeBundle, storedSecrets } from "../../pack/bundle.ts";
import { readMetadata } from "../../pack/metadata.ts";
import {
  draftListing,
  githubRepository,
  listedName,
  NO_NAMESPACE,
  SERVER_JSON,
} from "../../pack/registry.ts";
import { userSettings } from "../../pack/settings.ts";
import { openGenerated } from "../../project/open.ts";
import { replaceFile } from "../../util/atomic-write.ts";
import type { Report } from "../../util/context.ts";
import { UsageError } from "../../util/errors.ts";
import { resolveTyped } from "../../util/files.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { runProcess } from "../../util/process.ts";
import { counted, listed, printable, shownPath } from "../../util/text.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import { dryRunOption, jsonOption, yesOption } from "../options.ts";
import { ensurePrepared } from "../steps.ts";
import { describeChanges, showDiffs, summarize } from "../views/changes.ts";

const OPTIONS = {
  output: {
    short: "-o",
    value: "<path>",
    description: "the bundle's file or folder (default: NAME-VERSION.mcpb in the project)",
  },
  namespace: {
    value: "<name>",
    description:
      "yours in the MCP registry, such as io.github.you (default: from the GitHub remote)",
    parse: parseNamespace,
  },
  bundleUrl: {
    value: "<url>",
    description: "where you will upload the bundle, to list it in server.json",
    parse: parseBundleUrl,
  },
  yes: yesOption,
  dryRun: dryRunOption,
  json: jsonOption,
} satisfies OptionTable;

type PackFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  arguments: [{ name: "[dir]", description: "the project (default: this folder)" }],
  options: OPTIONS,
  run: pack,
};

export async function pack(
  context: CliContext,
  dir: string | undefined,
  flags: PackFlags,
): Promise<Report> {
  const { ui, host } = context;
  const project = openGenerated(dir ?? ".", host);
  ui.intro(project.name);
  const { packer } = project.language;
  context.redactor.add(storedSecrets(project).map(([, value]) => value));
  context.redactor.allow([project.name, project.dir]);
  const source = { project, metadata: readMetadata(project), settings: userSettings(project) };
  const output = outputPath(context, source, flags.output);
  const github = githubRepository(
    source.metadata.repository ?? (await origin(context, project.dir)),
  );
  source.metadata.author ??= github?.split("/")[0];
  const name = await settleName(context, source, github, flags);
  const plan = (sha256: string) => {
    draftListing(source, { name, github, bundleUrl: flags.bundleUrl, sha256 });
    return project.draft.changes();
  };
  // Planned before the slow part too, so that a conflict shows at once.
  const planned = plan("");
  const report = {
    ok: true,
    dir: project.dir,
    bundle: output,
    serverJson: join(project.dir, SERVER_JSON),
    registryName: name,
    settings: source.settings,
  };

  if (flags.dryRun) {
    const contents = [...(await packer.ownFiles(project, context, { build: false })).keys()].sort();
    const files = showDiffs(context, project, planned);
    ui.print(
      printable(`Of the project, ${shownPath(output, host)} would hold:\n${contents.join("\n")}\n`),
    );
    ui.outro("Dry run: nothing was written.");
    return { ...report, dryRun: true, files, contents };
  }

  if (packer.needsInstall(context)) await ensurePrepared(context, project);
  const bundle = await ui.task(
    "Making the bundle, and checking that it answers",
    () => makeBundle(source, context),
    ({ tools }) => `The bundled server lists ${counted(tools.length, "tool")}`,
  );
  const sha256 = createHash("sha256").update(bundle.bytes).digest("hex");
  const changes = plan(sha256);
  context.signal.throwIfAborted();
  const undo = applyChanges(project.dir, changes);
  try {
    mkdirSync(dirname(output), { recursive: true });
    replaceFile(output, bundle.bytes);
  } catch (error) {
    undo();
    throw error;
  }

  ui.success(`Wrote ${shownPath(output, host)} (${Math.ceil(bundle.bytes.length / 1024)} kB)`);
  if (changes.length > 0)
    ui.section(`Described for the registry as ${printable(name)}`, describeChanges(changes));
  showAdvice(context, source, bundle, name);
  const { tools, bytes } = bundle;
  return { ...report, files: changes.map(summarize), bytes: bytes.length, sha256, tools };
}

function outputPath(
  { host }: CliContext,
  { project, metadata }: BundleSource,
  typed?: string,
): string {
  const path = typed === undefined ? project.draft.dir : resolveTyped(typed, host);
  const isFolder = /[\\/]$/.test(typed ?? "") || (existsSync(path) && statSync(path).isDirectory());
  if (isFolder) return join(path, `${project.name}-${metadata.version}.mcpb`);
  if (/\.mcpb$/i.test(path)) return path;
  throw new UsageError(`--output takes a folder, or a file whose name ends in .mcpb, not ${path}.`);
}

async function origin(context: CliContext, cwd: string): Promise<string> {
  return (await runProcess("git", ["remote", "get-url", "origin"], context, { cwd })).stdout;
}

async function settleName(
  { ui }: CliContext,
  { project }: BundleSource,
  github: string | undefined,
  { namespace }: PackFlags,
): Promise<string> {
  const inUse = listedName(project);
  if (inUse) return namespace ? inUse.replace(/^[^/]*/, namespace) : inUse;
  const settled =
    namespace ??
    (github && `io.github.${github.split("/")[0]}`) ??
    (await ui.ask?.text({
      message: "Your namespace in the MCP registry, such as io.github.you (Enter to set it later)",
      fallback: NO_NAMESPACE,
      validate: (answer) => (answer ? namespaceProblem(answer) : undefined),
    }));
  return `${settled?.trim() ?? NO_NAMESPACE}/${project.name}`;
}

function showAdvice(
  { ui, host }: CliContext,
  { project: { language } }: BundleSource,
  bundle: Bundle,
  name: string,
): void {
  if (bundle.addons.length > 0) {
    ui.warn(
      `It holds compiled code (${printable(bundle.addons[0] ?? "")}), so it runs only on ${host.platform}, on this kind of processor.`,
    );
  }
  if (bundle.leftOut.length > 0) {
    const folders = printable(listed(bundle.leftOut.map((folder) => `${folder}/`)));
    ui.warn(
      `Not in the bundle: ${folders}. Add what the server reads to ${language.packer.publishedList} in ${language.manifest}.`,
    );
  }
  const registry = name.startsWith(`${NO_NAMESPACE}/`)
    ? `${NO_NAMESPACE} is a stand-in, so first run this again with --namespace io.github.YOUR-NAME`
    : [...language.packer.publishCommands, "mcp-publisher publish"].join(", then ");
  ui.section(
    "Next",
    `To install it in Claude Desktop: double-click the bundle\nTo list it in the MCP registry: ${registry}`,
  );
  ui.outro("Done.");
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
