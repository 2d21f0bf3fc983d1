import { Draft } from "../draft/draft.ts";
import { addOverlay } from "../draft/templates.ts";
import type { Project, ProjectAnswers } from "../languages/language.ts";
import { NEW_RECORD } from "../languages/record.ts";
import type { Host } from "../util/host.ts";
import { commandsIn } from "../util/shell.ts";
import { EXAMPLE_TOOLS } from "./example-tools.ts";
import { recordChanges, recordOverlay, writeGenerated } from "./generated-files.ts";
import { instructionLines } from "./instructions.ts";
import { openDraft } from "./open.ts";
import { recordDeclaredSecrets } from "./settings.ts";

/** What a project that exists may have besides the answers. */
interface Extra {
  overlays?: string[];
  values?: object;
}

/** The whole project for these answers. The same answers always give the same files. */
export function draftProject(answers: ProjectAnswers, host: Host, extra: Extra = {}): Project {
  const { dir, language, packageManager } = answers;
  const tools = EXAMPLE_TOOLS.filter(({ id }) => answers.tools.includes(id));
  const overlays = new Set([
    "base",
    // A package manager's settings belong to the root of a workspace.
    ...(answers.workspace ? [] : [packageManager]),
    ...tools.flatMap(({ id, needs = [] }) => [id, ...needs]),
    ...(extra.overlays ?? []),
  ]);
  const commands = language.commands(packageManager, host.platform);
  const values = {
    ...answers,
    ...language.templateValues(answers),
    paths: { testClient: language.features.testClient },
    tools,
    sortedTools: tools.map(({ id }) => id).sort(),
    has: Object.fromEntries([...overlays].map((overlay) => [overlay, true])),
    commands,
    installSteps: commandsIn(commands.install),
    instructions: instructionLines(answers.name, answers.description),
    hasNonAsciiWindowsPath: host.platform === "win32" && /\P{ASCII}/u.test(dir),
    record: NEW_RECORD,
    ...extra.values,
  };
  const draft = new Draft(dir, { blank: true });
  const paths = [...overlays].map((overlay) => addOverlay(draft, language.id, overlay, values));
  language.addManifests?.(draft, answers);
  const project = openDraft(language, draft, host, { packageManager });
  recordDeclaredSecrets(project);
  writeGenerated(draft, { files: {}, entries: {} });
  for (const [index, overlay] of [...overlays].entries())
    recordOverlay(project, overlay, paths[index] ?? []);
  recordChanges(project);
  return project;
}
