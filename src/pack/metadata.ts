// What a project's manifest says of the package, in terms that both languages share.

import type { PackageMetadata, Project } from "../languages/language.ts";
import { CliError } from "../util/errors.ts";

export function readMetadata(project: Project): PackageMetadata {
  const read = project.language.packer.metadata(project);
  const { identifier = project.name, version, description = identifier } = read;
  if (version && /^\d[\w.+!-]*$/.test(version))
    return { ...read, identifier, version, description };
  throw new CliError(
    "version-missing",
    `${project.language.manifest} has no version that a bundle can take.`,
    {
      hint: "Give it one such as 1.0.0, then run this again.",
    },
  );
}
