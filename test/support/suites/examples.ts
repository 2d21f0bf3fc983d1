// What the example tools must answer, in either language.

import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { withServer } from "../mcp.ts";

export const ALL_TOOLS = [
  "add_numbers",
  "divide",
  "get_github_repo_info",
  "ping",
  "read_file_summary",
  "search_documents",
  "weather",
  "word_count",
];
export const AWKWARD_TEXT =
  'It\'s "quoted" \\ {{name}} ${HOME} $& `x` é 日本 🙂\n""" */ </script>\\';
const ESCAPES = "Path escapes allowed root";

export function addSampleDocuments(box, dir) {
  box.write(
    join(dir, "docs/deep/my notes é.md"),
    `\ufeffNeedle one\r\n${"🙂".repeat(70_000)}\nONE more needle`,
  );
  box.write(join(dir, "docs/wide.txt"), Buffer.from("\ufeffneedle one", "utf16le"));
  box.write(join(dir, "docs-private/plan.txt"), "needle one, hidden");
  const link = (target, name) => symlinkSync(target, box.path(dir, "docs", name));
  link("../docs-private/plan.txt", "out.txt");
  link("../docs-private", "out");
  link("../nothing-here", "dangling");
  link("loop", "loop");
  link("example.txt", "alias.txt");
}

export async function checkExampleTools(entry, dir, era) {
  const requests = [];
  const github = createServer((request, response) => {
    requests.push(request.url);
    if (request.headers.authorization !== "Bearer pasted-token")
      return response.writeHead(401).end();
    const status = { "/repos/a/down": 500, "/repos/a/none": 404 }[request.url] ?? 200;
    response.writeHead(status).end(
      JSON.stringify({
        full_name: "a/b",
        description: "d",
        stargazers_count: 5,
        forks_count: 4,
        language: null,
        open_issues_count: 3,
        html_url: "u",
      }),
    );
  });
  await once(github.listen(0, "127.0.0.1"), "listening");
  const env = {
    GITHUB_API_URL: `http://127.0.0.1:${github.address().port}`,
    GITHUB_TOKEN: "pasted-token ",
  };
  try {
    await withServer(
      entry,
      async (server) => {
        expect(server.tools.map(({ name }) => name).sort()).toEqual(ALL_TOOLS);
        await checkSimpleTools(server);
        await checkDocuments(server, dir);
        const repo = (name) => ["get_github_repo_info", { owner: "a", repo: name }];
        expect(await server.data(...repo("b"))).toEqual({
          full_name: "a/b",
          description: "d",
          stars: 5,
          forks: 4,
          language: "",
          open_issues: 3,
          url: "u",
        });
        expect(await server.error(...repo("none"))).toBe("Repository a/none not found");
        expect(await server.error(...repo("down"))).toBe("GitHub answered with status 500");
        for (const name of ["..", "b/../c", "b?x"])
          expect((await server.call(...repo(name))).isError).toBe(true);
        expect(requests).toEqual([
          "/repos/a/b",
          "/repos/a/none",
          ...Array(3).fill("/repos/a/down"),
        ]);
      },
      { era, env },
    );
  } finally {
    github.close();
  }
}

async function checkSimpleTools({ call, data, error }) {
  expect(await data("ping")).toEqual({ ok: true, message: "pong" });
  for (const [city, text] of [
    ["san francisco", "San Francisco: Foggy, 58F"],
    [" NEW  YORK ", "New York: Sunny, 72F"],
    ["Tokyo", "Tokyo: Rain, 65F"],
  ]) {
    expect((await call("weather", { city })).content).toEqual([{ type: "text", text }]);
  }
  expect(await data("weather", { city: "new york", units: "C" })).toEqual({
    city: "New York",
    condition: "Sunny",
    temperature: 22,
    units: "C",
  });
  expect(await error("weather", { city: "constructor" })).toBe(
    "No forecast available for constructor",
  );
  expect(await error("weather", { city: "Tokyo", units: "K" })).toMatch(
    /^Invalid arguments\. units: /,
  );
  expect(await data("add_numbers", { a: 3.5, b: 1.2 })).toEqual({ result: 4.7 });
  expect(await error("add_numbers", { a: 1e308, b: 1e308 })).toMatch(/not a finite/);
  expect(await data("divide", { a: 1, b: 8 })).toEqual({ result: 0.125 });
  expect(await error("divide", { a: 0, b: 0 })).toBe("division by zero");
  expect(await error("divide", { a: 1e308, b: 1e-308 })).toMatch(/not a finite/);
  const counts = async (text) => Object.values(await data("word_count", { text }));
  expect(await counts("")).toEqual([0, 0, 0]);
  expect(await counts("a\u00a0b\x1cc\u0085🙂\r\n")).toEqual([3, 9, 2]);
  expect(await counts("[1, 2]")).toEqual([2, 6, 1]);
}

async function checkDocuments({ client, call, data, error }, dir) {
  const example = await data("read_file_summary", { path: "example.txt" });
  expect(example).toMatchObject({ ok: true, path: join(dir, "docs", "example.txt") });
  expect([example.preview.length, example.chars > 500]).toEqual([500, true]);
  for (const path of ["docs/example.txt", example.path, "alias.txt", "deep/../example.txt"]) {
    expect(await data("read_file_summary", { path })).toEqual(example);
  }
  expect(await data("read_file_summary", { path: "deep/my notes é.md" })).toMatchObject({
    chars: 70_028,
    preview: `Needle one\r\n${"🙂".repeat(488)}`,
  });
  const refusals = {
    [ESCAPES]: [
      "../README.md",
      "../none",
      join(dir, "README.md"),
      "../docs-private/plan.txt",
      "out.txt",
      "out/plan.txt",
      "out/none",
      "dangling",
    ],
    "File not found": ["none.txt", "example.txt/x", "loop", "a\0b", "x".repeat(900)],
    "Not UTF-8 text": ["wide.txt"],
    "Not a file": ["deep", ".", ""],
  };
  for (const [message, paths] of Object.entries(refusals)) {
    for (const path of paths)
      expect([path, await error("read_file_summary", { path })]).toEqual([path, message]);
  }

  const path = "deep/my notes é.md";
  expect(await data("search_documents", { query: "one NEEDLE" })).toEqual({
    matches: [
      { path, line: 1, text: "Needle one" },
      { path, line: 3, text: "ONE more needle" },
    ],
    has_more: false,
    skipped: ["wide.txt"],
  });
  expect(await data("search_documents", { query: "needle", max_results: 1 })).toMatchObject({
    matches: [{ line: 1 }],
    has_more: true,
  });
  for (const bad of [
    { query: "" },
    { query: " " },
    { query: "x".repeat(501) },
    { query: "x", max_results: 0 },
    { query: "x", max_results: 101 },
  ]) {
    expect((await call("search_documents", bad)).isError).toBe(true);
  }

  const uris = (await client.listResources()).resources.map(({ uri }) => uri);
  expect(uris).toEqual([
    "docs:///deep/my%20notes%20%C3%A9.md",
    "docs:///example.txt",
    "docs:///wide.txt",
  ]);
  await expect(client.readResource({ uri: uris[2] })).rejects.toThrow("Not UTF-8 text");
  expect((await client.readResource({ uri: uris[0] })).contents[0].text).toMatch(/^Needle one\r\n/);
  await expect(client.readResource({ uri: "docs:///out.txt" })).rejects.toThrow(ESCAPES);
  const { messages } = await client.getPrompt({
    name: "summarize_document",
    arguments: { path: "example.txt" },
  });
  expect(messages[0].content.text).toContain(example.preview);
}

/** The entry that the main job wrote for each of its three clients. */
export function registeredEntries(box, report, name) {
  return report.registrations.map(({ path }) => box.readJson(path).mcpServers[name]);
}
