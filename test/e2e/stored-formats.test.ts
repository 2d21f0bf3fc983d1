// What version 0.1.0 stored must open, whole, in every later version.

import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { backupFolder, digestOf } from "../../src/config/backups.ts";
import { unpackRelease } from "../support/fixtures.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

describe.each([
  ["typescript", "src/tools/get-order.ts", "src/tools/list-orders.ts"],
  ["python", "src/shop_tools/tools/get_order.py", "src/shop_tools/tools/list_orders.py"],
])("a %s project of 0.1.0", (language, getOrder, listOrders) => {
  function project() {
    const box = sandbox();
    unpackRelease(box, language);
    return { ...box, inProject: (args, env) => box.json(args, { cwd: "shop-tools", env }) };
  }

  test("keeps its API, and its edited tools are told from the others", async () => {
    const box = project();
    const edited = `${box.read(`shop-tools/${getOrder}`)}\n`;
    box.write(`shop-tools/${getOrder}`, edited);
    box.write("shop.json", box.read("shop.json").replace(/List orders|Get an order/g, "Changed"));
    const { report } = await succeeds(box.inProject(["add", "openapi", "../shop.json"]));
    expect(report.openapi).toMatchObject({
      api: "shop",
      tools: [{ name: "list_orders" }, { name: "get_order" }],
      secrets: ["SHOP_TOOLS_API_KEY"],
      kept: [{ path: getOrder, state: "outdated" }],
      removed: [],
    });
    expect(box.read(`shop-tools/${getOrder}`)).toBe(edited);
    expect(box.read(`shop-tools/${listOrders}`)).toContain("Changed");
  });

  test("keeps its secret out of a shared config", async () => {
    const flags = ["--client", "cursor", "--scope", "project", "--env", "DB_URL=plain"];
    const { report } = await project().inProject(["install", ...flags, "--dry-run"]);
    expect(report.error.message).toContain("DB_URL is one of this project's secrets");
  });

  test("keeps its HTTP server, and takes a token, a tool and a secret", async () => {
    const box = project();
    const { report } = await succeeds(box.inProject(["add", "http"]));
    expect(report.files).toEqual([{ path: ".env", action: "create" }]);
    await succeeds(box.inProject(["add", "tool", "greet"]));
    await succeeds(box.inProject(["add", "secret", "KEY"], { KEY: "hunter2" }));
    const packed = await succeeds(box.inProject(["pack", "--dry-run"]));
    const secrets = packed.report.settings.filter(({ secret }) => secret).map(({ name }) => name);
    expect(secrets).toEqual(["SHOP_TOOLS_API_KEY", "DB_URL", "KEY"]);
  });
});

test("a TypeScript project of 0.1.0 installs, takes a tool and answers", async () => {
  const box = sandbox();
  unpackRelease(box, "typescript");
  await succeeds(box.cli(["add", "tool", "greet", "--dir", "shop-tools"]));
  const { report } = await succeeds(box.json(["install", "shop-tools", "--client", "cursor"]));
  expect(report.tools).toEqual(["get_order", "greet", "list_orders", "ping"]);
});

test.skipIf(process.platform === "win32")("a backup of 0.1.0 is restored", async () => {
  const box = sandbox();
  const saved = unpackRelease(box, "backup", "old-home").filter((path) =>
    /\.(json|bak)$/.test(path),
  );
  const [config, copy, record] = saved;
  const file = box.write(join(box.home, ".cursor/mcp.json"), box.read(config));
  // A backup names its config's path, and has a hash of that path in its own name.
  const stem = join(
    backupFolder(box.host),
    basename(copy).replace(/-.*/, `-${digestOf(file).slice(0, 16)}`),
  );
  box.write(`${stem}.bak`, box.read(copy));
  box.write(`${stem}.json`, box.read(record).replaceAll("/home/example", box.home));
  expect(box.read(file)).toContain('"demo"');
  await succeeds(box.cli(["restore", "--client", "cursor"]));
  expect(box.read(file)).toBe(
    '{\n  // kept\n  "mcpServers": {\n    "other": { "command": "other" }\n  }\n}\n',
  );
});
