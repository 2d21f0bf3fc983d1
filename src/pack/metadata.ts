// What a project's manifest says of the package, in terms that both languages share.

import { MANIFEST, PYPROJECT, readPackageJson, readPyproject } from "../generate/manifest.ts";
import type { ProjectDraft } from "../generate/target.ts";
import { CliError } from "../util/errors.ts";

export interface PackageMetadata {
  manifest: string;
  registry: "npm" | "pypi";
  /** Its name in that registry. */
  identifier: string;
  version: string;
  description: string;
  author?: string;
  license?: string;
  repository?: string;
  /** The range of Node versions. Python needs none, since uv fetches one that fits. */
  node?: string;
}

/** A manifest's fields may be of any type, since its owner edits it. */
// biome-ignore lint/suspicious/noExplicitAny: each use goes through `text`
type Loose = Record<string, any>;

const text = (...candidates: unknown[]) =>
  candidates.find((value): value is string => typeof value === "string" && value.trim() !== "");

export function readMetadata(target: ProjectDraft): PackageMetadata {
  const read = target.language === "python" ? fromPyproject(target) : fromPackageJson(target);
  const { identifier = target.name, version, description = identifier } = read;
  if (version && /^\d[\w.+!-]*$/.test(version))
    return { ...read, identifier, version, description };
  throw new CliError("version-missing", `${read.manifest} has no version that a bundle can take.`, {
    hint: "Give it one such as 1.0.0, then run this again.",
  });
}

function fromPackageJson(target: ProjectDraft) {
  const { name, version, description, author, license, repository, engines }: Loose =
    readPackageJson(target);
  return {
    manifest: MANIFEST,
    registry: "npm" as const,
    identifier: text(name),
    version: text(version),
    description: text(description),
    author: text(author, author?.name)?.replace(/\s*[<(].*/, ""),
    license: text(license),
    repository: text(repository, repository?.url)?.replace(
      /^(github:)?(?=[\w-]+\/[\w.-]+$)/,
      "github.com/",
    ),
    node: text(engines?.node),
  };
}

function fromPyproject(target: ProjectDraft) {
  const { project = {} }: Loose = readPyproject(target);
  const urls = Object.entries(project.urls ?? {});
  return {
    manifest: PYPROJECT,
    registry: "pypi" as const,
    identifier: text(project.name),
    version: text(project.version),
    description: text(project.description),
    author: text(project.authors?.[0]?.name),
    license: text(project.license),
    repository: text(urls.find(([label]) => /^(repository|source)/i.test(label))?.[1]),
  };
}
