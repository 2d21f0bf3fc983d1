import type { Runtime } from "../../util/host.ts";
import type { CiSetup, Project } from "../language.ts";
import { installerFor } from "./docker.ts";
import { NODE_LAUNCHER } from "./manifest.ts";

export async function nodeCiSetup(project: Project, runtime: Runtime): Promise<CiSetup> {
  const installer = await installerFor(project, runtime);
  // With --force, since the runner has a Yarn of its own.
  const manager = "tool" in installer ? [`npm install --global --force ${installer.tool}`] : [];
  return {
    action: "actions/setup-node@v6",
    inputs: { "node-version": "24" },
    install: [...manager, installer.install],
    start: `node ${NODE_LAUNCHER}`,
  };
}
