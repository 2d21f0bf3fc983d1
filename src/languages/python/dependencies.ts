import { addItem } from "../../config/toml-splice.ts";
import { readTemplate } from "../../draft/templates.ts";
import type { Project } from "../language.ts";
import { normalizedName, PYPROJECT, readPyproject } from "./manifest.ts";

/** Adds a distribution as requirements.in pins it, and says whether it was new. */
export function addPythonDependency(project: Project, name: string): boolean {
  const { draft } = project;
  const isIt = (line: string) => normalizedName(line) === name;
  if (readPyproject(project).project?.dependencies?.some(isIt)) return false;
  const requirement = readTemplate("python/requirements.in").split("\n").find(isIt);
  const edited = addItem(draft.read(PYPROJECT) ?? "", ["project", "dependencies"], requirement);
  if (edited) draft.write(PYPROJECT, edited);
  else draft.conflict(PYPROJECT, `has no list of dependencies under [project], for ${requirement}`);
  return true;
}
