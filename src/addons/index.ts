import type { Addon } from "./addon.ts";
import { dockerAddon } from "./docker.ts";
import { featureAddons } from "./feature/index.ts";
import { httpAddon } from "./http.ts";
import { openapiAddon } from "./openapi/index.ts";
import { secretAddon } from "./secret.ts";

/** In the order of the help. */
export const ADDONS: Addon[] = [
  ...featureAddons,
  secretAddon,
  openapiAddon,
  httpAddon,
  dockerAddon,
];
