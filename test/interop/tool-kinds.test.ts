// What `add tool --kind` and object parameters write, in both languages.

import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { call, connect, OPEN, overHttp, overStdio, serve } from "../support/http.ts";
import { ERAS } from "../support/mcp.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { connectUser, errorOf, ownedProject, YES } from "./owned-project.ts";
import { uv, withPath } from "./support.ts";

/** Objects of each form, under names that the examples' own code uses. */
const PARAMETERS = [
  "context:{x:number,label?:string:The label}",
  "range?:{from:int,to:int}",
  "steps?:{name:string,inner?:{unit:enum(a,b)}}[]",
  "confirm?:object",
  ..."step sleep question shown png caption input text".split(" ").map((name) => `${name}?:string`),
].flatMap((parameter) => ["--param", parameter]);

const TOOLS = [
  ["objects", "plain", ...PARAMETERS],
  ["confirm", "confirm", ...PARAMETERS],
  ["set_timeout", "progress", ...PARAMETERS],
  ["png", "image", ...PARAMETERS],
  ["wipe", "confirm", "--param", "file:string"],
  ["work", "progress", "--param", "file:string"],
  ["sleep", "progress"],
  ["purge", "confirm"],
  ["chart", "image"],
];

/** Code for the TODO, which adds a mark to the file that the call names. */
const MARKING = {
  typescript: {
    path: (tool) => `app/src/tools/${tool}.ts`,
    code: '(await import("node:fs")).appendFileSync(input.file, "x");',
  },
  python: {
    path: (tool) => `app/src/app_server/tools/${tool}.py`,
    code: 'with open(file, "a") as marks: marks.write("x")',
  },
};

describe.each(["typescript", "python"])("%s", (language) => {
  let box: ReturnType<typeof sandbox>;
  let project: ReturnType<typeof ownedProject>;
  beforeAll(async () => {
    box = sandbox(withPath(await uv()));
    await succeeds(
      box.cli(["app", "--yes", "--tools", "none", "--with", "http", "--language", language]),
    );
    for (const [name, kind, ...flags] of TOOLS)
      await succeeds(box.cli(["add", "tool", name, "--kind", kind, ...flags], { cwd: "app" }));
    project = ownedProject(box, language, "app");
    await project.passesOwnChecks();
    const { path, code } = MARKING[language];
    for (const file of ["wipe", "work"].map(path))
      box.write(file, box.read(file).replace(/(\/\/|#) TODO.*/, code));
  });
  const transportOf = async (name) =>
    name === "HTTP" ? overHttp((await serve(project, OPEN)).url) : overStdio(project.stdio);
  const marked = (name) => {
    const file = box.write(crypto.randomUUID(), "");
    return { request: { name, arguments: { file } }, marks: () => box.read(file).length };
  };
  const TWO_WAY = [
    ["stdio", "legacy"],
    ["stdio", "modern"],
    ["HTTP", "modern"],
  ];

  test.each(TWO_WAY)("the step runs once, and only after a yes (%s, %s)", async (name, era) => {
    const noes = [
      { action: "decline" },
      { action: "cancel" },
      { action: "accept", content: { confirm: false } },
    ];
    const answers = [...noes, YES];
    const { request, marks } = marked("wipe");
    const client = await connectUser(await transportOf(name), era, ({ message }) => {
      expect(message).toContain(request.arguments.file);
      return answers.shift();
    });
    for (const _ of noes) expect(errorOf(await client.callTool(request))).toContain("not confirm");
    expect(marks()).toBe(0);
    expect((await client.callTool(request)).structuredContent).toEqual(request.arguments);
    expect([marks(), answers]).toEqual([1, []]);
  });

  test.each(ERAS)("a client that cannot ask is refused (%s)", async (era) => {
    const { request, marks } = marked("wipe");
    const { url } = await serve(project, OPEN);
    const clients = [
      await connect(overStdio(project.stdio), era),
      await connect(overHttp(url), era),
      await connectUser(overStdio(project.stdio), era, () => YES, { url: {} }),
      // Stateless HTTP has no way to send a legacy client a question.
      ...(era === "legacy" ? [await connectUser(overHttp(url), era, () => YES)] : []),
    ];
    for (const client of clients)
      expect(errorOf(await client.callTool(request))).toContain("this client cannot ask");
    expect(marks()).toBe(0);
  });

  test.each(TWO_WAY)("cancelling stops the work (%s, %s)", async (name, era) => {
    const client = await connect(await transportOf(name), era);
    const { request, marks } = marked("work");
    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await expect(client.callTool(request, options)).rejects.toThrow();
    await setTimeout(1000);
    expect(marks()).toBeLessThan(5);
  });

  test("objects are listed, checked and passed on whole", async () => {
    const client = await connect(overStdio(project.stdio));
    const { tools } = await client.listTools();
    for (const [name] of TOOLS.slice(0, 4)) {
      expect(tools.find((tool) => tool.name === name).inputSchema.properties).toMatchObject({
        context: { required: ["x"], properties: { label: { description: "The label" } } },
        range: { required: ["from", "to"] },
        steps: { items: { properties: { inner: { properties: { unit: { enum: ["a", "b"] } } } } } },
        confirm: { type: "object" },
      });
    }
    const input = {
      context: { x: 1.5 },
      range: { from: 1, to: 2 },
      steps: [{ name: "a", inner: { unit: "b" } }],
      confirm: { any: [null, { thing: 1 }] },
    };
    expect(await call(client, "objects", input)).toEqual(input);
    for (const bad of [{ context: {} }, { context: { x: 1, y: 2 } }, { range: { from: 1 } }]) {
      const result = await client.callTool({ name: "objects", arguments: { ...input, ...bad } });
      expect(errorOf(result)).toContain(Object.keys(bad)[0]);
    }
    const { content } = await client.callTool({ name: "png", arguments: input });
    expect(content).toMatchObject([
      { type: "text", text: expect.stringMatching(/blue square.*"thing"/) },
      { type: "image", mimeType: "image/png" },
    ]);
  });
});
