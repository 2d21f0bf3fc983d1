import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serverNameFrom } from "../../clients/names.ts";
import type { DevFlags } from "../../commands/dev.ts";
import { INSPECTOR } from "../../languages/commands.ts";
import { requireTool } from "../../languages/install-step.ts";
import { openProject } from "../../project/open.ts";
import { knownSecrets, outputExcerpt } from "../../targets/secrets.ts";
import type { Context, Report } from "../../util/context.ts";
import { CliError } from "../../util/errors.ts";
import { killTree, startProcess } from "../../util/process.ts";
import { ensurePrepared } from "../steps.ts";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 6274;
const KEPT_OUTPUT_LENGTH = 16 * 1024;

export async function dev(
  context: Context,
  dir: string | undefined,
  flags: DevFlags,
): Promise<Report> {
  const { ui, host, signal } = context;
  const project = openProject(dir ?? ".", host);
  requireTool("npx", context);
  const port = await choosePort(flags.port);
  await ensurePrepared(context, project);
  const entry = await project.entry(context);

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
      ui.info(`Switch "${name}" on there, and off and on again after an edit. Ctrl-C stops it.`);
    }
    const { failed, output } = await inspector.ended;
    // Once it is up, Ctrl-C is the usual way to end it.
    if (url && (signal.aborted || !failed)) return { ok: true };
    signal.throwIfAborted();
    throw new CliError("inspector-failed", `${INSPECTOR} stopped.`, {
      evidence: outputExcerpt(output, knownSecrets(entry, host)),
      hint: "The inspect and call commands work without it.",
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function startInspector({ host, signal }: Context, cwd: string, config: string, flags: DevFlags) {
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
