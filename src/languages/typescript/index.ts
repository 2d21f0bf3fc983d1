import { join } from "node:path";
import { findUp } from "../../util/files.ts";
import { requireTool } from "../install-step.ts";
import type { Language } from "../language.ts";
import { nodeCiSetup } from "./ci.ts";
import { imageInstallerFor } from "./docker.ts";
import { typescriptFeatures } from "./features.ts";
import { typescriptHttp } from "./http.ts";
import { typescriptImports } from "./imports.ts";
import { NODE_LAUNCHER, PACKAGE_JSON, packageJsonData } from "./manifest.ts";
import { addNodeManifests, nodeTemplateValues, npmNameProblem } from "./new-project.ts";
import { nodeWorkspaceDependencies } from "./node-modules.ts";
import { detectNodeProject, invokingManager, openNodeProject } from "./open.ts";
import { nodePacker } from "./pack.ts";
import { typescriptPlumbing } from "./plumbing.ts";
import { typescriptSettings } from "./settings.ts";
import { findNodeWorkspace, NODE_PACKAGE_MANAGERS } from "./workspace.ts";

const BIOME = join("node_modules", "@biomejs", "biome", "bin", "biome");

/** It also opens any other Node package. */
export const typescript: Language = {
  id: "typescript",
  label: "TypeScript",
  aliases: ["ts"],
  extension: ".ts",
  manifest: PACKAGE_JSON,
  launcher: NODE_LAUNCHER,

  detect: detectNodeProject,
  scriptPattern: /\.[cm]?[jt]s$/i,
  rootMarkers: [PACKAGE_JSON],
  serverSigns: {
    [PACKAGE_JSON]: /"(@modelcontextprotocol\/(sdk|server)|fastmcp|xmcp|mcp-framework)"\s*:/,
  },
  open: openNodeProject,
  findWorkspace: findNodeWorkspace,
  workspaceDependencies: nodeWorkspaceDependencies,

  packageManagers: NODE_PACKAGE_MANAGERS,
  defaultPackageManager: invokingManager,
  requirePackageManager: async (name, runtime) => requireTool(name, runtime),
  commands(manager) {
    const run = (script: string) => `${manager} run ${script}`;
    return {
      install: `${manager} install`,
      test: manager === "bun" ? run("test") : `${manager} test`,
      typecheck: run("typecheck"),
      lint: run("lint"),
      format: run("format"),
      inspect: run("inspect"),
    };
  },
  portableCommand: (_, { args }) => ({ command: "node", args }),
  formatter(dir, host) {
    const file = (findNodeWorkspace(dir) && findUp(dir, BIOME)) || join(dir, BIOME);
    return {
      file,
      command: host.execPath,
      args: [file, "check", "--write", "--linter-enabled=false"],
    };
  },

  nameProblem: npmNameProblem,
  templateValues: nodeTemplateValues,
  addManifests: addNodeManifests,
  manifestData: packageJsonData,
  importsOf: typescriptImports,

  features: typescriptFeatures,
  settings: typescriptSettings,
  http: typescriptHttp,
  dockerValues: async (project, runtime) => ({
    installer: { tool: false, ...(await imageInstallerFor(project, runtime)) },
    isMember: Boolean(project.workspace),
  }),
  ciSetup: nodeCiSetup,
  packer: nodePacker,
  plumbing: typescriptPlumbing,
};
