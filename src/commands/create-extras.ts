// What `create` can add to a new project, through the same generators as `add`.
import type { Option } from "commander";
import { openapiExtra } from "../addons/openapi/options.ts";
import { secretExtra } from "../addons/secret.ts";
import type { Generate } from "../generate/addition.ts";
import type { Context } from "../util/context.ts";
import { withExtra } from "./add-http.ts";

export interface Extra<Flags = never> {
  flags(): Option[];
  /** Reads and asks what it needs, before anything is written. Gives nothing unless its flag is set. */
  settle(
    context: Context,
    flags: Flags,
    project: { dir: string; name: string },
  ): Promise<SettledExtra | undefined>;
}

export interface SettledExtra {
  /** May run more than once, each time on a fresh draft, so it asks nothing. */
  generate: Generate;
  /** The flags that repeat it without prompts. */
  words: string[];
  /** Whether it brings tools of its own, so that the examples are left out unless asked for. */
  bringsTools?: boolean;
}

export const EXTRAS: Extra[] = [openapiExtra, secretExtra, withExtra];
