// Choosing operations, and running again after the API or the project has changed.

import { cpSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openapi, parameter } from "../support/openapi/helpers.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox, succeeds } from "../support/sandbox.ts";

const operation = (operationId, tag, rest = {}) => ({ operationId, tags: [tag], ...rest });
const PATHS = {
  "/pets": { get: operation("listPets", "Pet Shop"), post: operation("createPet", "Pet Shop") },
  "/pets/{id}": {
    get: operation("getPet", "Pet Shop"),
    delete: operation("deletePet", "Pet Shop"),
  },
  "/orders": { get: operation("listOrders", "orders") },
  "/users": { get: operation("listUsers", "users") },
};
const keyed = (name) => ({
  security: [{ [name]: [] }],
  components: { securitySchemes: { [name]: { type: "apiKey", in: "header", name: "X-Key" } } },
});
const names = ({ report }) => report.openapi.tools.map(({ name }) => name);

let empty = "";
beforeAll(async () => {
  const box = sandbox();
  await succeeds(box.cli(["create", "shop", "--tools", "ping", "--no-install", "--no-git"]));
  empty = box.path("shop");
});

/** An uninstalled project, and `add`, which saves a document beside it and adds that. */
function project() {
  const box = sandbox();
  cpSync(empty, box.work, { recursive: true });
  const add = (document, flags = [], { file = "../api.json", ...options } = {}) => {
    box.write(file, JSON.stringify(document));
    return box.json(["add", "openapi", file, ...flags], options);
  };
  return { ...box, add };
}

test("create takes only reads, leaves out the examples, and keeps the secret private", async () => {
  const box = sandbox({ SHOP_API_KEY: "hunter2", OPENAI_API_KEY: "not-for-this-api" });
  box.write(
    "api.json",
    JSON.stringify(openapi(PATHS, { ...keyed("openai"), info: { title: "OpenAI" } })),
  );
  const { all } = await succeeds(
    box.cli(["shop", "--from-openapi", "api.json", "--exclude", "users", "--no-install"]),
  );
  expect(readdirSync(box.path("shop/src/tools"))).toEqual([
    "get-pet.ts",
    "list-orders.ts",
    "list-pets.ts",
  ]);
  expect(all).toMatch(
    /3 tools costs a model about \d+ tokens.*go to https:\/\/shop.invalid.*2 operations that can change data.*--from-openapi api.json --exclude users/s,
  );
  expect(all).not.toContain("hunter2");
  expect(box.read("shop/.env")).toBe('SHOP_API_KEY="hunter2"\n');
  if (process.platform !== "win32") expect(statSync(box.path("shop/.env")).mode & 0o77).toBe(0);
});

test("a wrong selection says what is wrong, and writes nothing", async () => {
  const box = project();
  for (const [flags, message] of [
    [["--max-tools", "3"], /4 tools.*more than 3.*Pet Shop \(2\), orders \(1\)/s],
    [["--exclude", "delet"], /"delet" matches no operation/],
    [["--include", "deletePet"], /change data.*--allow-writes/s],
    [["--base-url", "https://me:hunter2@shop.invalid"], /^(?!.*hunter2).*--base-url takes/s],
  ]) {
    const { exitCode, stderr } = await box.add(openapi(PATHS), flags);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  }
  expect((await box.cli(["other", "--allow-writes"])).stderr).toContain("goes with --from-openapi");
  expect(names(await box.add(openapi(PATHS), ["--dry-run"]))).toHaveLength(4);
  expect([box.exists(".openapi-tools.json"), box.exists("other")]).toEqual([false, false]);
});

test("a later run remembers the selection, and adds to it or takes from it", async () => {
  const box = project();
  const add = (...flags) => succeeds(box.add(openapi(PATHS), flags));
  await add("--include", "orders,users", "--base-url", "http://127.0.0.1:9/v2/");
  expect(names(await add("--include", "createPet", "--allow-writes"))).toEqual([
    "create_pet",
    "list_orders",
    "list_users",
  ]);
  expect((await add("--exclude", "/users")).report.openapi.removed).toEqual(["list_users"]);
  expect((await add()).report.files).toEqual([]);
  expect(box.read("src/features.ts").match(/\w+(?= })/g)).toEqual([
    "createPet",
    "listOrders",
    "ping",
  ]);
  expect(box.read("src/apis/shop.ts")).toContain('"http://127.0.0.1:9/v2"');
});

test("after the API changes, formatted files are updated and edited ones are kept", async () => {
  const box = project();
  // Enough of an install for the formatter to run.
  symlinkSync(join(CHECKOUT, "node_modules"), box.path("node_modules"), "junction");
  const wide = {
    parameters: [
      parameter("query", "q", { enum: Array.from({ length: 30 }, (_, n) => `value ${n}`) }),
    ],
  };
  const before = {
    ...PATHS,
    "/orders": { get: operation("listOrders", "orders", wide) },
    "/old": { get: operation("old", "x") },
    "/kept": { get: operation("kept", "x") },
  };
  await succeeds(box.add(openapi(before, keyed("dropped"))));
  expect(box.readJson(".openapi-tools.json").files["src/tools/list-orders.ts"]).toHaveProperty(
    "formatted",
  );
  const edit = (file) => box.write(file, `${box.read(file)}// mine\n`);
  for (const file of ["src/tools/get-pet.ts", "src/tools/kept.ts", "src/rest/client.ts"])
    edit(file);
  box.write(
    "src/tools/list-orders.ts",
    `\ufeff${box.read("src/tools/list-orders.ts").replaceAll("\n", "\r\n")}`,
  );
  rmSync(box.path("src/tools/list-users.ts"));

  const changed = (id) => ({ get: operation(id, "x", { summary: "Changed" }) });
  const after = {
    ...PATHS,
    "/pets": { get: { parameters: [{ $ref: "#/missing" }] } },
    "/pets/{id}": changed("getPet"),
    "/orders": changed("renamed"),
    "/new": changed("ping"),
  };
  const { report } = await succeeds(box.add(openapi(after)));
  expect(report.openapi).toMatchObject({
    removed: ["old"],
    skipped: [{ operation: "GET /pets", reason: "refers to #/missing, which does not exist" }],
    kept: [
      { path: "src/tools/get-pet.ts", state: "outdated" },
      { path: "src/tools/list-users.ts", state: "deleted" },
      { path: "src/rest/client.ts", state: "edited" },
      { path: "src/tools/kept.ts", state: "obsolete" },
    ],
  });
  expect(readdirSync(box.path("src/tools"))).toEqual([
    "get-new.ts",
    "get-pet.ts",
    "kept.ts",
    "list-orders.ts",
    "list-pets.ts",
    "ping.ts",
  ]);
  expect(box.read("src/tools/list-orders.ts")).toContain("Changed");
  expect(box.read("src/apis/shop.ts")).toContain("dropped: apiKey(");
  expect(box.read("src/tools/get-pet.ts")).toMatch(/\/\/ mine\n$/);

  await succeeds(box.add(openapi(after), ["--replace", "get_pet,list_users"]));
  expect(box.read("src/tools/get-pet.ts")).toContain("Changed");
  expect([
    box.exists("src/tools/list-users.ts"),
    box.read("src/rest/client.ts").endsWith("// mine\n"),
  ]).toEqual([true, true]);
});

test("a second API has tools and credentials of its own, even under the same title", async () => {
  const box = project();
  await succeeds(box.add(openapi(PATHS, keyed("key"))));
  const other = openapi(
    { "/users": { get: operation("listPets", "x") } },
    { ...keyed("key"), servers: [{ url: "https://other.invalid" }] },
  );
  const second = await succeeds(box.add(other, [], { file: "../other.json" }));
  expect(second.report.openapi).toMatchObject({
    api: "shop_2",
    secrets: ["SHOP_SHOP_2_API_KEY"],
    removed: [],
  });
  expect(names(second)).toEqual(["get_users"]);
  const moved = await succeeds(
    box.add(openapi(PATHS, keyed("key")), [], { file: "../moved.json" }),
  );
  const rehomed = { ...openapi(PATHS, keyed("key")), servers: other.servers };
  const refusal = await box.add(rehomed, [], { file: "../moved.json" });
  expect(refusal.stderr).toMatch(/now puts the API at https:\/\/other.invalid.*--api shop/s);
  await succeeds(box.add(rehomed, ["--api", "shop"], { file: "../moved.json" }));
  expect(box.read("src/apis/shop.ts")).toContain("other.invalid");
  expect(moved.report.files).toEqual([{ path: ".openapi-tools.json", action: "update" }]);
});

test("a later document cannot send credentials to a new origin unasked", async () => {
  const box = project();
  const at = (tokenUrl, more = {}) =>
    openapi(
      {
        ...PATHS,
        "/files": {
          get: operation("listFiles", "x", { servers: [{ url: "https://files.invalid" }] }),
        },
        ...more,
      },
      {
        security: [{ o: [] }],
        components: {
          securitySchemes: { o: { type: "oauth2", flows: { clientCredentials: { tokenUrl } } } },
        },
      },
    );
  await succeeds(box.add(at("/token"), ["--include", "users"]));
  await succeeds(box.add(at("/token"), ["--include", "*"]));
  const elsewhere = { "/new": { servers: [{ url: "https://other.invalid" }], get: {} } };
  for (const document of [at("https://other.invalid/token"), at("/token", elsewhere)]) {
    expect((await box.add(document)).stderr).toContain(
      "a part of the API at https://other.invalid",
    );
  }
  await succeeds(box.add(at("/token", elsewhere), ["--api", "shop"]));
  await succeeds(box.add(at("/token", elsewhere)));

  const record = box.readJson(".openapi-tools.json");
  delete record.apis.shop.otherOrigins;
  box.write(".openapi-tools.json", JSON.stringify(record));
  await succeeds(box.add(at("/token", elsewhere)));
});

test("a later run counts what it changed, and names new tools that change data", async () => {
  const box = project();
  await succeeds(box.add(openapi(PATHS)));
  expect(box.exists("src/json-schema.ts")).toBe(false);
  const { "/users": _, ...rest } = PATHS;
  const { stderr } = await succeeds(box.add(openapi(rest), ["--allow-writes"]));
  expect(stderr).toMatch(
    /2 tools added, 1 removed, 5 in all.*change data: create_pet and delete_pet/s,
  );
});

test("a damaged or newer record stops the run", async () => {
  const box = project();
  for (const [text, code] of [
    ["<<<<<<< HEAD", "record-damaged"],
    ['{"format":2}', "record-too-new"],
  ]) {
    box.write(".openapi-tools.json", text);
    expect((await box.add(openapi(PATHS))).report.error.code).toBe(code);
  }
  expect(box.exists("src/rest")).toBe(false);
});
