// Drafts server.json, the entry for the MCP registry. What its owner has added to it stays.

import { setInJson } from "../config/draft-json.ts";
import type { Project } from "../languages/language.ts";
import { CliError, messageOf } from "../util/errors.ts";
import type { BundleSource } from "./bundle.ts";
import type { UserSetting } from "./settings.ts";

const GITHUB_ADDRESS = /(?:^|[/@])github\.com[:/]([\w-]+\/[\w.-]+?)(\.git)?\/?$/i;

export const SERVER_JSON = "server.json";
/** Stands in until the namespace is known. Nobody can publish under it. */
export const NO_NAMESPACE = "com.example";

const SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
const MAX_DESCRIPTION = 100;

interface Listed {
  registryType?: string;
  identifier?: string;
  version?: string;
  fileSha256?: string;
  transport?: { type?: string };
  environmentVariables?: { name: string }[];
}

interface ServerJson {
  name?: string;
  version?: string;
  packages?: Listed[];
}

interface Listing {
  name: string;
  /** The GitHub repository, as `owner/name`. */
  github: string | undefined;
  bundleUrl: string | undefined;
  sha256: string;
}

export function githubRepository(address: string | undefined): string | undefined {
  return address?.trim().match(GITHUB_ADDRESS)?.[1];
}

function readServerJson({ draft }: Project): ServerJson | undefined {
  const text = draft.read(SERVER_JSON);
  if (text === undefined) return undefined;
  try {
    const read = JSON.parse(text);
    if (typeof read?.name !== "string" || !read.name.includes("/"))
      throw new Error("it has no name of the form namespace/server");
    if (!Array.isArray(read.packages ?? [])) throw new Error("its packages are not a list");
    return read;
  } catch (error) {
    const problem = `${SERVER_JSON} in ${draft.dir} is not a registry entry: ${messageOf(error)}`;
    throw new CliError("server-json-invalid", problem, {
      hint: "Mend it or move it away, then run this again.",
    });
  }
}

/** The name that the project already goes by in the registry. */
export function listedName(project: Project): string | undefined {
  const marked = project.language.packer.registryName(project);
  return [readServerJson(project)?.name, marked].find(
    (name) => name && !name.startsWith(`${NO_NAMESPACE}/`),
  );
}

export function draftListing(source: BundleSource, listing: Listing): void {
  const { project, metadata } = source;
  const { name, github } = listing;
  const old = readServerJson(project);
  const updated = { name, version: metadata.version, packages: packagesOf(source, listing, old) };
  if (old) {
    for (const [key, value] of Object.entries(updated))
      setInJson(project.draft, SERVER_JSON, [key], value);
  } else {
    const repository = github && { url: `https://github.com/${github}`, source: "github" };
    const entry = {
      $schema: SCHEMA,
      name,
      description: shortened(metadata.description),
      repository,
    };
    project.draft.write(SERVER_JSON, `${JSON.stringify({ ...entry, ...updated }, null, 2)}\n`);
  }
  if (!name.startsWith(`${NO_NAMESPACE}/`)) project.language.packer.setRegistryName(project, name);
}

function shortened(description: string): string {
  const line = description.replace(/\s+/g, " ").trim();
  const characters = [...line];
  if (characters.length <= MAX_DESCRIPTION) return line;
  const start = characters.slice(0, MAX_DESCRIPTION - 3).join("");
  return `${start.replace(/ \S*$/, "")}...`;
}

function packagesOf(
  { metadata, settings }: BundleSource,
  listing: Listing,
  old?: ServerJson,
): Listed[] {
  const { registry, identifier, version } = metadata;
  const { bundleUrl, sha256 } = listing;
  const fresh = (registryType: string): Listed => ({
    registryType,
    identifier,
    version,
    transport: { type: "stdio" },
  });
  const packages = old ? [...(old.packages ?? [])] : [fresh(registry)];
  if (bundleUrl && !packages.some(({ registryType }) => registryType === "mcpb"))
    packages.push(fresh("mcpb"));

  return packages.map((listed) => {
    if (listed.registryType === "mcpb") {
      const before = listed.version ?? old?.version;
      const moved = before && listed.identifier?.replaceAll(before, version);
      const url = bundleUrl ?? moved ?? listed.identifier;
      return { ...listed, identifier: url, version, fileSha256: sha256 };
    }
    if (listed.registryType !== registry) return listed;
    const environmentVariables = withSettings(listed.environmentVariables ?? [], settings);
    return { ...listed, identifier, version, environmentVariables };
  });
}

function withSettings(variables: { name: string }[], settings: UserSetting[]) {
  const added = settings
    .filter((setting) => !variables.some(({ name }) => name === setting.name))
    .map(({ name, description, secret }) => ({ name, description, isSecret: secret }));
  return [...variables, ...added];
}
