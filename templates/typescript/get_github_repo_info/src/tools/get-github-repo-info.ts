import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { ToolError } from "../errors.ts";
import { settings } from "../settings.ts";
import { defineTool } from "../tool.ts";

const TIMEOUT_MS = 10_000;
const RETRY_DELAYS_MS = [250, 1000];

const Repository = z.object({
  full_name: z.string(),
  description: z.string().nullable(),
  stargazers_count: z.int(),
  forks_count: z.int(),
  language: z.string().nullable(),
  open_issues_count: z.int(),
  html_url: z.string(),
});

export const getGithubRepoInfo = defineTool({
  name: "get_github_repo_info",
  title: "GitHub repository info",
  description:
    "Get a GitHub repository's description, stars, forks, language and open issues. " +
    "Use it for current figures. Without a token it sees only public repositories, 60 times an hour.",
  inputSchema: z.object({
    owner: z
      .string()
      .max(39)
      .regex(/^[A-Za-z0-9_-]+$/)
      .describe("The user or organization that owns it"),
    repo: z
      .string()
      .max(100)
      .regex(/^\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*$/)
      .describe("The repository's name, without its owner"),
  }),
  outputSchema: z.object({
    full_name: z.string(),
    description: z.string(),
    stars: z.int(),
    forks: z.int(),
    language: z.string(),
    open_issues: z.int(),
    url: z.string(),
  }),
  annotations: { readOnlyHint: true, openWorldHint: true },
  async run({ owner, repo }, { mcpReq }) {
    const response = await getWithRetries(`/repos/${owner}/${repo}`, mcpReq.signal);
    if (response.status === 404) throw new ToolError(`Repository ${owner}/${repo} not found`);
    if (!response.ok) throw new ToolError(`GitHub answered with status ${response.status}`);
    const found = Repository.parse(await response.json());
    return {
      full_name: found.full_name,
      description: found.description ?? "",
      stars: found.stargazers_count,
      forks: found.forks_count,
      language: found.language ?? "",
      open_issues: found.open_issues_count,
      url: found.html_url,
    };
  },
});

/** Tries again after a network fault or a 5xx, which often pass. */
async function getWithRetries(path: string, cancelled: AbortSignal): Promise<Response> {
  const headers = new Headers({ Accept: "application/vnd.github+json" });
  if (settings.GITHUB_TOKEN) headers.set("Authorization", `Bearer ${settings.GITHUB_TOKEN}`);
  const get = () =>
    fetch(settings.GITHUB_API_URL.replace(/\/+$/, "") + path, {
      headers,
      signal: AbortSignal.any([cancelled, AbortSignal.timeout(TIMEOUT_MS)]),
    }).catch(throwIfUntrusted);

  let response = await get();
  for (const delay of RETRY_DELAYS_MS) {
    if (cancelled.aborted || (response && response.status < 500)) break;
    await response?.body?.cancel();
    await sleep(delay);
    response = await get();
  }
  if (!response) throw new ToolError("GitHub could not be reached");
  return response;
}

function throwIfUntrusted({ cause }: Error): undefined {
  if (!(cause instanceof Error && /certificate/i.test(cause.message))) return;
  throw new ToolError(
    `GitHub's certificate was refused (${cause.message}). To trust a company's or proxy's authority, name its PEM file in NODE_EXTRA_CA_CERTS, in this server's settings in the client.`,
  );
}
