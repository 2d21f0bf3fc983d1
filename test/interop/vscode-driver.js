// Opens a folder in code-server, in headless Chromium, and starts the named MCP servers.
// Prints the names of those whose tools VS Code discovered.

import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const STEP = { timeout: 10_000 };

const [codeServer, playwright, userData, ...names] = process.argv.slice(2);
const { chromium } = createRequire(join(playwright, "index.js"))("playwright-core");

// The variable keeps the module from starting a server of its own.
process.env.CODE_SERVER_PARENT_PID = String(process.pid);
const main = await import(pathToFileURL(join(codeServer, "lib/vscode/out/server-main.js")));
const vscode = await (await main.loadCodeWithNls()).createServer(null, {
  "accept-server-license-terms": true,
  "without-connection-token": true,
  "disable-workspace-trust": true,
  "disable-telemetry": true,
  "telemetry-level": "off",
  "user-data-dir": userData,
  "extensions-dir": join(userData, "extensions"),
});
const server = createServer((request, response) => vscode.handleRequest(request, response));
server.on("upgrade", (request, socket) => vscode.handleUpgrade(request, socket));
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
const folder = encodeURIComponent(process.cwd());
await page.goto(`http://127.0.0.1:${server.address().port}/?folder=${folder}`);
await page.locator(".monaco-workbench .statusbar").waitFor();

const rows = page.locator(".quick-input-list .monaco-list-row");
const row = (label) => rows.filter({ has: page.getByText(label, { exact: true }) }).first();
const choose = (label) => row(label).click(STEP);

/** Retries a step, since the window takes the focus away while it loads. */
async function eventually(step) {
  const deadline = Date.now() + 180_000;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await delay(1000);
    }
  }
}

/** Leaves the list open. */
async function listServers() {
  await page.keyboard.press("Escape");
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(">MCP: List Servers", STEP);
  await choose("MCP: List Servers");
  await page.getByPlaceholder("Select an MCP Server").waitFor(STEP);
}

/** Starts a server unless it is running, and reads the outcome from its log. */
async function connects(name) {
  await listServers();
  await choose(name);
  await row("Show Output").waitFor(STEP);
  await choose((await row("Start Server").count()) > 0 ? "Start Server" : "Show Output");
  const log = page.locator(`.monaco-editor[data-uri$=".${name}"] .view-line`);
  const outcome = log.filter({ hasText: /Discovered\s\d+\stools|state:\sError/ }).last();
  return (await outcome.innerText({ timeout: 30_000 })).includes("Discovered");
}

const connected = [];
for (const name of names) if (await eventually(() => connects(name))) connected.push(name);
console.log(`\nconnected: ${connected.join(" ")}`);
process.exit(0);
