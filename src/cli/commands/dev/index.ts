import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serverNameFrom } from "../../../clients/names.ts";
import { requireTool } from "../../../languages/install-step.ts";
import { openProject } from "../../../project/open.ts";
import { BUNDLED_RELAY } from "../../../relay/store.ts";
import { INSPECTOR } from "../../../server/inspector.ts";
import { knownSecrets } from "../../../targets/secrets.ts";
import type { Report } from "../../../util/context.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import type { FlagsOf, OptionTable } from "../../../util/options.ts";
import { killTree, startProcess } from "../../../util/process.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import { ensurePrepared } from "../../steps.ts";
import { watchedEntry, watchOfProject } from "../../watch.ts";
import { devHttp } from "./http.ts";

const OPTIONS = {
  http: { description: "run the project's HTTP server in place of the Inspector" },
  port: {
    value: "<port>",
    description: "the Inspector's port (default: 6274, or a free one), or with --http the server's",
    parse: parsePort,
  },
  open: { negated: true, description: "print the address, and open no browser" },
} satisfies OptionTable;

type DevFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  arguments: [
    {
      name: "[dir]",
      description: "a project's folder or a server's script (default: this folder)",
    },
  ],
  options: OPTIONS,
  run: dev,
};

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 6274;
const KEPT_OUTPUT_LENGTH = 16 * 1024;

export async function dev(
  context: CliContext,
  dir: string | undefined,
  flags: DevFlags,
): Promise<Report> {
  const { ui, host, signal } = context;
  const project = openProject(dir ?? ".", host);
  if (flags.http) return devHttp(context, project, flags.port);
  requireTool("npx", context);
  const port = await choosePort(flags.port);
  await ensurePrepared(context, project);
  const server = await project.entry(context);
  const entry = await watchedEntry(context, server, watchOfProject(project, server), BUNDLED_RELAY);

  // Also where npx runs, so that the project's package.json has no say in it.
  const folder = mkdtempSync(join(tmpdir(), "create-mcp-server-dev-"));
  try {
    const config = join(folder, "mcp.json");
    const name = serverNameFrom(project.name) || "server";
    const mcpServers = { [name]: { type: "stdio", ...entry, cwd: project.dir } };
    writeFileSync(config, JSON.stringify({ mcpServers }));
    const inspector = startInspector(context, folder, config, { ...flags, port });
    const url = await ui.task(
      "Starting the MCP Inspector, which is downloaded the first time",
      () => inspector.url,
      (found) => (found ? "The MCP Inspector is at" : "The MCP Inspector did not start"),
    );
    if (url) {
      ui.print(url);
      ui.info(`Switch "${name}" on there. It reloads on each save, and Ctrl-C stops it.`);
    }
    const { failed, output } = await inspector.ended;
    // Once it is up, Ctrl-C is the usual way to end it.
    if (url && (signal.aborted || !failed)) return { ok: true };
    signal.throwIfAborted();
    context.redactor.add(knownSecrets(entry, host));
    throw new CliError("inspector-failed", `${INSPECTOR} stopped.`, {
      output,
      hint: "The inspect and call commands work without it.",
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function startInspector(
  { host, signal }: CliContext,
  cwd: string,
  config: string,
  flags: DevFlags,
) {
  signal.throwIfAborted();
  const env = {
    ...host.env,
    // It can start any program, so no variable left in the shell may open it to others.
    HOST: LOOPBACK,
    ALLOWED_ORIGINS: undefined,
    DANGEROUSLY_OMIT_AUTH: undefined,
    CLIENT_PORT: String(flags.port),
    ...(!flags.open && { MCP_AUTO_OPEN_ENABLED: "false" }),
    // It asks for Node 22, and works on 20.
    npm_config_engine_strict: "false",
    npm_config_loglevel: "error",
    npm_config_fetch_retry_mintimeout: "500",
    npm_config_fetch_retry_maxtimeout: "2000",
  };
  const args = ["--yes", INSPECTOR, "--web", "--config", config];
  const child = startProcess("npx", args, { cwd, env, stdin: "ignore", all: true, buffer: false });
  const stop = () => killTree(child.pid);
  signal.addEventListener("abort", stop);
  let output = "";
  const ended = child.then(({ failed }) => ({ failed, output }));
  const url = new Promise<string | undefined>((resolve) => {
    child.all?.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT_LENGTH);
      const found = output.match(/up and running at:\s+(https?:\S+)\s/)?.[1];
      if (found) resolve(found);
    });
    void ended.then(() => resolve(undefined));
  });
  return { url, ended };
}

async function choosePort(wanted: number | undefined): Promise<number> {
  const port = (await tryPort(wanted ?? USUAL_PORT)) ?? (wanted ? undefined : await tryPort(0));
  if (port) return port;
  throw new CliError("port-in-use", `Port ${wanted ?? USUAL_PORT} is in use, or is not allowed.`, {
    hint: "Choose another with --port.",
  });
}

function tryPort(port: number): Promise<number | undefined> {
  return new Promise((resolve) => {
    const server = createServer().on("error", () => resolve(undefined));
    server.listen(port, LOOPBACK, () => {
      const given = (server.address() as AddressInfo).port;
      server.close(() => resolve(given));
    });
  });
}

function parsePort(typed: string): number {
  const port = Number(typed);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new UsageError("--port takes a whole number from 1 to 65535.");
}
