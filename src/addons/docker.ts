import { TOKEN_NAME } from "../project/http-access.ts";
import { mergeOverlay } from "../project/overlay.ts";
import { neededSecrets } from "../project/settings.ts";
import { listed } from "../util/text.ts";
import type { Addon } from "./addon.ts";
import { httpAddon } from "./http.ts";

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
    const values = { ...commands, ...(await language.dockerValues?.(project, context)) };
    mergeOverlay(project, "docker", values, (path) => !isOurs || draft.read(path) === undefined);
    return {
      what: "a Dockerfile",
      next: [
        `Build the image with: ${commands.build}`,
        `Set ${listed(passed)}, then run it with: ${commands.run}`,
      ],
      report: { docker: commands },
    };
  },
};
