import { Draft } from "../draft/draft.ts";
import { addOverlay, readTemplate } from "../draft/templates.ts";
import type { ProjectDraft } from "../generate/target.ts";
import { INSPECTOR, projectCommands } from "../languages/commands.ts";
import { type LanguageId, PROJECT_FORMAT } from "../languages/project.ts";
import { VERSION } from "../util/self.ts";
import { EXAMPLE_TOOLS } from "./example-tools.ts";
import { pythonPackage } from "./names.ts";
import { recordDeclaredSecrets } from "./settings.ts";

export interface ProjectAnswers {
  dir: string;
  language: LanguageId;
  name: string;
  description: string;
  tools: string[];
  packageManager: string;
  platform: NodeJS.Platform;
}

const RECORD = { format: PROJECT_FORMAT, version: VERSION };

const PLACES = {
  typescript: {
    exampleEntry: { command: "/path/to/node", script: "/path/to/project/launch.js" },
    paths: { testClient: "tests/client.ts" },
  },
  python: {
    exampleEntry: {
      command: "/path/to/project/.venv/bin/python",
      script: "/path/to/project/src/launch.py",
    },
    paths: { testClient: "tests/client.py" },
  },
};

/** The whole project for these answers. The same answers always give the same files. */
export function draftProject(answers: ProjectAnswers): ProjectDraft {
  const { dir, language, packageManager, platform } = answers;
  const tools = EXAMPLE_TOOLS.filter(({ id }) => answers.tools.includes(id));
  const overlays = new Set([
    "base",
    packageManager,
    ...tools.flatMap(({ id, needs = [] }) => [id, ...needs]),
  ]);
  const versions = testedPythonVersions();
  const module = pythonPackage(answers.name, Object.keys(versions));
  const values = {
    ...answers,
    ...PLACES[language],
    tools,
    sortedTools: tools.map(({ id }) => id).sort(),
    has: Object.fromEntries([...overlays].map((overlay) => [overlay, true])),
    commands: projectCommands(language, packageManager, platform),
    record: RECORD,
    package: module,
    distribution: module.replaceAll("_", "-"),
    versions,
  };

  const draft = new Draft(dir, { blank: true });
  for (const overlay of overlays) addOverlay(draft, language, overlay, values);
  if (language === "typescript") addNodeManifests(draft, answers);
  const target = {
    draft,
    language,
    name: answers.name,
    package: module,
    packageManager,
    platform,
  };
  recordDeclaredSecrets(target);
  return target;
}

export function testedPythonVersions(): Record<string, string> {
  const pins = readTemplate("python/constraints.txt").matchAll(/^([\w.-]+)==(\S+)/gm);
  return Object.fromEntries([...pins].map(([, name, version]) => [name, version]));
}

function addNodeManifests(
  draft: Draft,
  { name, description, packageManager }: ProjectAnswers,
): void {
  const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const { version, type, engines, files, scripts, dependencies, devDependencies } = JSON.parse(
    readTemplate("typescript/package.json"),
  );
  const bin = { [name]: "launch.js" };
  draft.create(
    "package.json",
    asJson({
      ...{ name, version, description, type, bin, files, engines },
      scripts: { ...scripts, inspect: `npx --yes ${INSPECTOR} node launch.js` },
      ...{ dependencies, devDependencies },
      // esbuild works without its install script, and npm warns unless it is told what to do.
      ...(packageManager === "npm" && { allowScripts: { esbuild: false, fsevents: false } }),
      createMcpServer: { ...RECORD, packageManager },
    }),
  );
  if (packageManager !== "npm") return;
  const lock = JSON.parse(readTemplate("typescript/package-lock.json"));
  Object.assign(lock.packages[""], { name, bin });
  draft.create("package-lock.json", asJson({ ...lock, name }));
}
