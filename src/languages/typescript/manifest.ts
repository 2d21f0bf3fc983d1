import { CliError, messageOf } from "../../util/errors.ts";
import type { Project } from "../language.ts";
import type { ProjectRecord } from "../record.ts";

export const PACKAGE_JSON = "package.json";

export function readPackageJson({ draft }: Project): PackageJson {
  return parsePackageJson(draft.read(PACKAGE_JSON) ?? "{}", PACKAGE_JSON);
}

export interface PackageJson {
  name?: string;
  description?: string;
  bin?: string | Record<string, string>;
  main?: string;
  files?: string[];
  resolutions?: Record<string, string>;
  mcpName?: string;
  packageManager?: string;
  engines?: { node?: string };
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  createMcpServer?: ProjectRecord;
}

export function parsePackageJson(text: string, file: string): PackageJson {
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new CliError("manifest-invalid", `${file} does not parse: ${messageOf(error)}`);
  }
}

/** What clients start, in a generated project. */
export const NODE_LAUNCHER = "launch.js";

/** Yarn shortens a `bin` that is named for the package, and Corepack adds `packageManager`. */
export function packageJsonData(text: string): unknown {
  const { bin, packageManager: _, ...rest } = JSON.parse(text);
  return { ...rest, bin: typeof bin === "string" ? { [rest.name]: bin } : bin };
}
