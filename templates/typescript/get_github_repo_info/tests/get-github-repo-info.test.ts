import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type TestContext, test } from "node:test";
import { connect, errorOf } from "./client.ts";

const REPOSITORY = {
  full_name: "acme/widgets",
  description: null,
  stargazers_count: 12,
  forks_count: 3,
  language: "TypeScript",
  open_issues_count: 1,
  html_url: "https://github.com/acme/widgets",
};

/** Calls the tool against a local stand-in for GitHub, which answers with these statuses in turn. */
async function callWithStatuses(t: TestContext, statuses: number[]) {
  const requests: string[] = [];
  const github = createServer((request, response) => {
    response.writeHead(statuses[requests.length] ?? 500).end(JSON.stringify(REPOSITORY));
    requests.push(`${request.url} ${request.headers.authorization}`);
  });
  await once(github.listen(0, "127.0.0.1"), "listening");
  t.after(() => github.close());

  const GITHUB_API_URL = `http://127.0.0.1:${(github.address() as AddressInfo).port}`;
  const client = await connect(t, { env: { GITHUB_API_URL, GITHUB_TOKEN: "test-token" } });
  const result = await client.callTool({
    name: "get_github_repo_info",
    arguments: { owner: "acme", repo: "widgets" },
  });
  return { result, requests };
}

test("get_github_repo_info sends the token, and tries again after a 503", async (t) => {
  const { result, requests } = await callWithStatuses(t, [503, 200]);
  assert.deepEqual(requests, Array(2).fill("/repos/acme/widgets Bearer test-token"));
  assert.deepEqual(result.structuredContent, {
    full_name: "acme/widgets",
    description: "",
    stars: 12,
    forks: 3,
    language: "TypeScript",
    open_issues: 1,
    url: "https://github.com/acme/widgets",
  });
});

test("get_github_repo_info reports a missing repository", async (t) => {
  const { result } = await callWithStatuses(t, [404]);
  assert.equal(errorOf(result), "Repository acme/widgets not found");
});
