import { parse } from "smol-toml";
import { CliError, messageOf } from "../../util/errors.ts";
import type { Project } from "../language.ts";
import type { ProjectRecord } from "../record.ts";

export const PYPROJECT = "pyproject.toml";

export function readPyproject({ draft }: Project): Pyproject {
  return parsePyproject(draft.read(PYPROJECT) ?? "", PYPROJECT);
}

export interface Pyproject {
  project?: {
    name?: string;
    description?: string;
    dependencies?: string[];
    scripts?: Record<string, string>;
  };
  "dependency-groups"?: { dev?: unknown[] };
  "build-system"?: unknown;
  tool?: { "create-mcp-server"?: ProjectRecord; poetry?: unknown; uv?: UvSettings };
}

interface UvSettings {
  workspace?: { members?: unknown; exclude?: unknown };
  sources?: Record<string, UvSource | UvSource[]>;
}

interface UvSource {
  workspace?: boolean;
  path?: string;
}

export function parsePyproject(text: string, file: string): Pyproject {
  try {
    return parse(text) as Pyproject;
  } catch (error) {
    throw new CliError("manifest-invalid", `${file} does not parse: ${messageOf(error)}`);
  }
}

/** The distribution's name at the start of a requirement, as PyPI compares names. */
export function normalizedName(requirement: string): string {
  return (requirement.match(/^[\w.-]+/)?.[0] ?? "").toLowerCase().replace(/[_.-]+/g, "-");
}

export const PYTHON_LAUNCHER = "src/launch.py";

/** `uv add` sorts the dependencies, and respaces the one that it is given. */
export function pyprojectData(text: string): unknown {
  const { project, ...rest } = parsePyproject(text, PYPROJECT);
  const dependencies = project?.dependencies?.map((line) => line.replaceAll(" ", "")).sort();
  return { ...rest, project: { ...project, dependencies } };
}
