// The secrets' names in the project's record, which stay known whatever becomes of its settings module.

import type { Project } from "../languages/language.ts";

export function recordedSecrets(project: Project): string[] {
  const names = [project.language.settings.recordedSecrets(project)].flat();
  return names.filter((name) => typeof name === "string");
}

export function recordSecrets(project: Project, names: string[]): void {
  const recorded = recordedSecrets(project);
  for (const name of names) {
    if (recorded.includes(name)) continue;
    project.language.settings.recordSecret(project, name, recorded);
    recorded.push(name);
  }
}
