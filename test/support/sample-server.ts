import { script } from "./doctor.ts";
import { sandbox } from "./sandbox.ts";

/** A project whose server has a tool for each way that a call can go. */
export function sampleServerBox() {
  const box = sandbox();
  box.write("package.json", '{"name": "sample", "bin": "server.mjs"}');
  script(
    box,
    "server.mjs",
    `const text = (text, more) => ({ content: [{ type: "text", text }], ...more });
  const add = tool("add", { a: { type: "number", description: "The first" }, b: { type: "number", default: 0 } });
  add.inputSchema.required = ["a"];
  const calls = {
    add: ({ a, b }) => text(String(a + b)),
    fail: () => text("no luck", { isError: true }),
    evil: () => text("a\\x1b]0;title\\x07\\x1b[2Jb\\x9b2J\\rc"),
    leak: () => text("key " + process.env.API_KEY),
    wrong: () => text("7", { structuredContent: { n: "7" } }),
    die: () => { console.error("out of memory"); process.exit(9); },
    stall: () => null,
    image: () => ({ content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] }),
  };
  const outputSchema = { type: "object", properties: { n: { type: "number" } } };
  const tools = [add, tool("evil", {}, { description: "\\x1b[31mred\\x9b" }), tool("wrong", {}, { outputSchema }),
    ...["fail", "leak", "die", "stall", "image"].map((name) => tool(name))];
  const paged = (key, items) => ({ cursor = "0" } = {}) =>
    ({ [key]: [items[cursor]], nextCursor: items[+cursor + 1] && String(+cursor + 1) });
  serve({
    eras: process.env.ERAS?.split(","),
    capabilities: { resources: {}, prompts: {} },
    methods: {
      "tools/list": paged("tools", tools),
      "resources/list": paged("resources", [{ uri: "a://1", name: "one" }, { uri: "a://2", name: "two" }]),
      "prompts/list": paged("prompts", [{ name: "greet", arguments: [{ name: "who", required: true }] }]),
      "resources/read": ({ uri }) => ({ contents: uri === "a://1" ? [{ uri, text: "first" }] :
        ["a://x/../../up.txt", "file:///..%2F..%5C.bashrc", "a://x/taken.bin", "a://x/link.bin", "a://x/NUL"].map((uri) => ({ uri, blob: "AAEC" })) }),
      "prompts/get": (params) => ({ messages: [{ role: "user", content: { type: "text", text: "Hi " + params.arguments.who } }] }),
      "tools/call": (params) => calls[params.name](params.arguments),
    },
  });`,
  );
  return box;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not get through
export const CONTROL = /[\x07\x1b\x9b\r]/;
