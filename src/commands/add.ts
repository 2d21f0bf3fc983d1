import type { Command } from "commander";
import { define as defineOpenapi } from "../addons/openapi/options.ts";
import { define as defineSecret } from "../addons/secret.ts";
import type { Define } from "../util/context.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";
import { define as defineDocker } from "./add-docker.ts";
import { define as defineFeatures } from "./add-feature.ts";
import { define as defineHttp } from "./add-http.ts";

/** What every `add` takes. */
export interface AddFlags {
  dir?: string;
  dryRun?: boolean;
}

/** Each defines its subcommands, and imports what it needs to run them only when they run. */
const PARTS: Define[] = [defineFeatures, defineSecret, defineOpenapi, defineHttp, defineDocker];

export const define: Define = (command, act) => {
  command.helpCommand(false);
  for (const definePart of PARTS) definePart(command, act);
  for (const part of command.commands) addCommonFlags(part);
};

function addCommonFlags(part: Command): void {
  part.option("--dir <folder>", "the project (default: this folder)");
  for (const flag of [yesFlag(), dryRunFlag(), jsonFlag()]) part.addOption(flag);
}
