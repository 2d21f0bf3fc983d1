import type { FeatureKind } from "../schema/feature.ts";

export interface ExampleTool {
  id: string;
  summary: string;
  /** A sentence that makes a model call it. */
  tryIt: string;
  isDefault?: boolean;
  /** Overlays that it needs besides its own. */
  needs?: string[];
  /** The other features in its overlay. One that imports another comes first. */
  brings?: Partial<Record<FeatureKind, string>>;
  /** Those that the settings module declares for it. */
  settings?: string[];
}

export const EXAMPLE_TOOLS: ExampleTool[] = [
  {
    id: "ping",
    summary: "Checks the connection",
    tryIt: "check that it is running",
    isDefault: true,
  },
  {
    id: "weather",
    summary: "Gives sample weather for three cities",
    tryIt: "get the weather in Tokyo",
    isDefault: true,
  },
  { id: "add_numbers", summary: "Adds two numbers", tryIt: "add 3.5 and 1.2", isDefault: true },
  {
    id: "word_count",
    summary: "Counts words, characters and lines",
    tryIt: "count the words in this sentence",
    isDefault: true,
  },
  {
    id: "read_file_summary",
    summary: "Previews a file in docs/, and nothing outside it",
    tryIt: "summarize example.txt",
    isDefault: true,
    needs: ["docs"],
    brings: { prompt: "summarize_document", resource: "documents" },
  },
  { id: "divide", summary: "Divides, and shows an expected error", tryIt: "divide 7 by 2" },
  {
    id: "search_documents",
    summary: "Searches docs/, and shows validation",
    tryIt: "search the documents for prompts",
    needs: ["docs"],
  },
  {
    id: "get_github_repo_info",
    summary: "Calls the GitHub API, with a timeout and retries",
    tryIt: "count the stars of modelcontextprotocol/servers",
    settings: ["GITHUB_API_URL", "GITHUB_TOKEN"],
  },
];
