import type { Project } from "../languages/language.ts";
import { TOKEN_NAME } from "../project/http-access.ts";
import { mergeOverlay } from "../project/overlay.ts";
import { neededSecrets } from "../project/settings.ts";
import { CliError } from "../util/errors.ts";
import { listed } from "../util/text.ts";
import type { Addon } from "./addon.ts";
import { httpAddon } from "./http.ts";

const WITHOUT_WORKSPACE =
  "The image is built from this folder alone. It gets the versions in the project's manifest, not those in the workspace's lock file, and none of the workspace's other packages.";

function refuseWorkspaceDependencies(project: Project): void {
  const names = project.language.workspaceDependencies(project);
  if (names.length === 0) return;
  throw new CliError(
    "workspace-dependency",
    `The project gets ${listed(names)} through its workspace, and our Dockerfile builds from the project's folder alone.`,
    {
      hint: `Depend on published versions in ${project.language.manifest}. Or run add http, and write a Dockerfile that is built from ${project.workspace?.root}: it must install the workspace, and start ${project.language.http.launcher} with HOST=0.0.0.0.`,
    },
  );
}

export const dockerAddon: Addon = {
  id: "docker",
  summary: "a Dockerfile for a small, non-root image of the HTTP server",
  onCreate: "with",
  dependsOn: [httpAddon],

  async apply(context, project) {
    const { draft, language, name } = project;
    const image = name.toLowerCase().replace(/[^a-z\d]+/g, "-");
    const passed = [...new Set([TOKEN_NAME, ...neededSecrets(project)])];
    const variables = passed.map((secret) => `-e ${secret}`).join(" ");
    const commands = {
      build: `docker build -t ${image} .`,
      run: `docker run --rm -p 127.0.0.1:3000:3000 ${variables} ${image}`,
    };
    // Our own Dockerfile stays as its owner has edited it. Any other is a conflict.
    const isOurs = /launch[-_]http/.test(draft.read("Dockerfile") ?? "");
    if (!isOurs) refuseWorkspaceDependencies(project);
    const values = { ...commands, ...(await language.dockerValues?.(project, context)) };
    mergeOverlay(project, "docker", values, (path) => !isOurs || draft.read(path) === undefined);
    return {
      what: "a Dockerfile",
      next: [
        ...(project.workspace ? [WITHOUT_WORKSPACE] : []),
        `Build the image with: ${commands.build}`,
        `Set ${listed(passed)}, then run it with: ${commands.run}`,
      ],
      report: { docker: commands },
    };
  },
};
