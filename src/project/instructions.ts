// The text that a server gives a model before any tool is listed.

import { renderTemplate } from "../draft/templates.ts";
import { type Project, sourcePath } from "../languages/language.ts";

export const DEFAULT_DESCRIPTION = "A Model Context Protocol server.";

export interface ApiSummary {
  /** One sentence on what its tools reach. */
  headline: string;
  /** What its document says of it. */
  details: string;
}

/** What the server is for comes first, since some hosts show only the first 250 characters. */
export function instructionLines(name: string, description: string, apis: ApiSummary[] = []) {
  const own = description === DEFAULT_DESCRIPTION ? "" : description.replace(/\s+/g, " ").trim();
  const purpose = [own, ...apis.map(({ headline }) => headline)].filter(Boolean);
  const occasion = purpose.length > 0 ? "is about this, or mentions" : "mentions";
  return [
    ...purpose,
    `Look through this server's tools when a request ${occasion} ${name}.`,
    ...apis.map(({ details }) => details).filter(Boolean),
    "When a tool fails, read its error: it says what to correct or to tell the user.",
  ].map((line) => line.toWellFormed());
}

/** Describes the APIs `after` in place of those `before`, unless the owner has edited the file. */
export function updateInstructions(project: Project, before: ApiSummary[], after: ApiSummary[]) {
  const { name, draft, language } = project;
  const { description = "" } = language.packer.metadata(project);
  const file = `instructions${language.extension}`;
  const folder = project.record?.package ? "src/__package__" : "src";
  const render = (apis: ApiSummary[]) =>
    renderTemplate(`${language.id}/base/${folder}/${file}.hbs`, {
      instructions: instructionLines(name, description, apis),
    });
  const path = sourcePath(project, file);
  if (draft.read(path) === render(before)) draft.write(path, render(after));
}
