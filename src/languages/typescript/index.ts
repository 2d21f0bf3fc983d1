import { join } from "node:path";
import { requireTool } from "../install-step.ts";
import type { Language } from "../language.ts";
import { nodeCiSetup } from "./ci.ts";
import { installerFor } from "./docker.ts";
import { typescriptFeatures } from "./features.ts";
import { typescriptHttp } from "./http.ts";
import { typescriptImports } from "./imports.ts";
import { NODE_LAUNCHER, PACKAGE_JSON, packageJsonData } from "./manifest.ts";
import { addNodeManifests, nodeTemplateValues, npmNameProblem } from "./new-project.ts";
import {
  detectNodeProject,
  invokingManager,
  NODE_PACKAGE_MANAGERS,
  openNodeProject,
} from "./open.ts";
import { nodePacker } from "./pack.ts";
import { typescriptPlumbing } from "./plumbing.ts";
import { typescriptSettings } from "./settings.ts";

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
    const file = join(dir, "node_modules", "@biomejs", "biome", "bin", "biome");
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
    installer: { tool: false, ...(await installerFor(project, runtime)) },
  }),
  ciSetup: nodeCiSetup,
  packer: nodePacker,
  plumbing: typescriptPlumbing,
};
