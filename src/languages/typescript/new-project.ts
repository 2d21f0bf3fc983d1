import { existsSync } from "node:fs";
import { join } from "node:path";
import validatePackageName from "validate-npm-package-name";
import type { Draft } from "../../draft/draft.ts";
import { readTemplate } from "../../draft/templates.ts";
import { INSPECTOR } from "../../server/inspector.ts";
import type { ProjectAnswers } from "../language.ts";
import { NEW_RECORD } from "../record.ts";

const OWN_NPM_DEPENDENCIES = ["esbuild", "jose", "tsx", "typescript", "undici", "zod"];
const BIOME_CONFIGS = ["biome.json", "biome.jsonc"];

export function npmNameProblem(name: string): string | undefined {
  if (OWN_NPM_DEPENDENCIES.includes(name))
    return `The project depends on a package named "${name}".`;
  const { errors = [], warnings = [] } = validatePackageName(name);
  const [refusal] = [...errors, ...warnings];
  return refusal && `npm refuses the name: ${refusal}.`;
}

export const nodeTemplateValues = ({ workspace }: ProjectAnswers) => ({
  isMember: Boolean(workspace),
  // Biome refuses a second root configuration below the first.
  isBiomeNested: BIOME_CONFIGS.some((name) => workspace && existsSync(join(workspace.root, name))),
  package: "",
  exampleEntry: { command: "/path/to/node", script: "/path/to/project/launch.js" },
});

export function addNodeManifests(
  draft: Draft,
  { name, description, packageManager, workspace }: ProjectAnswers,
): void {
  const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const { version, type, engines, files, scripts, dependencies, devDependencies } = JSON.parse(
    readTemplate("typescript/package.json"),
  );
  // npm reads only the root's lock file and script policy.
  const isNpmRoot = packageManager === "npm" && !workspace;
  const bin = { [name]: "launch.js" };
  draft.create(
    "package.json",
    asJson({
      ...{ name, version, description, type, bin, files, engines },
      scripts: { ...scripts, inspect: `npx --yes ${INSPECTOR} node launch.js` },
      ...{ dependencies, devDependencies },
      // esbuild works without its install script, and npm warns unless it is told what to do.
      ...(isNpmRoot && { allowScripts: { esbuild: false, fsevents: false } }),
      createMcpServer: { ...NEW_RECORD, packageManager },
    }),
  );
  if (!isNpmRoot) return;
  const lock = JSON.parse(readTemplate("typescript/package-lock.json"));
  Object.assign(lock.packages[""], { name, bin });
  draft.create("package-lock.json", asJson({ ...lock, name }));
}
