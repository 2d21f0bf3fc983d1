import type { FlagsOf, OptionTable } from "../../../util/options.ts";
import {
  configOption,
  dryRunOption,
  jsonOption,
  REGISTER_OPTIONS,
  REMOTE_OPTIONS,
  yesOption,
} from "../../options.ts";

export const INSTALL_OPTIONS = {
  name: {
    value: "<name>",
    description: "the server's name in the clients (default: the project's)",
  },
  ...REGISTER_OPTIONS,
  url: { value: "<url>", description: "register a remote server" },
  ...REMOTE_OPTIONS,
  config: configOption,
  verify: { negated: true, description: "do not start the server first" },
  print: { description: "print the entry, and write nothing" },
  dryRun: dryRunOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

export type InstallFlags = FlagsOf<typeof INSTALL_OPTIONS>;
