import type { Addon } from "./addon.ts";
import { ciAddon } from "./ci.ts";
import { dockerAddon } from "./docker.ts";
import { featureAddons } from "./feature/index.ts";
import { httpAddon } from "./http.ts";
import { openapiAddon } from "./openapi/index.ts";
import { secretAddon } from "./secret.ts";
import { settingAddon } from "./setting.ts";

/** In the order of the help. */
export const ADDONS: Addon[] = [
  ...featureAddons,
  secretAddon,
  settingAddon,
  openapiAddon,
  httpAddon,
  dockerAddon,
  ciAddon,
];
