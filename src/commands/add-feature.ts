import { parseParameter, TYPE_HELP } from "../addons/feature/parameters.ts";
import type { FeatureKind } from "../project/features.ts";
import type { Property } from "../schema/json-schema.ts";
import type { Define } from "../util/context.ts";
import { repeated } from "../util/options.ts";
import type { AddFlags } from "./add.ts";

export interface FeatureFlags extends AddFlags {
  description?: string;
  param?: Property[];
}

const KINDS: Record<FeatureKind, { summary: string; types: string }> = {
  tool: { summary: "a function that a model can call", types: TYPE_HELP },
  resource: {
    summary: "a document that a client can read",
    types: "string, and it becomes a part of the URI",
  },
  prompt: { summary: "a message that a person can pick", types: "string or enum(a,b)" },
};

export const define: Define = (add, act) => {
  for (const [kind, { summary, types }] of Object.entries(KINDS)) {
    add
      .command(kind)
      .description(`${summary}, with its test`)
      .argument("[name]", "in snake_case")
      .option("--description <text>", "what it does, when to use it, and its limits")
      .option(
        "--param <NAME[?]:TYPE[:DESCRIPTION]>",
        `a parameter, optional with ?; may be repeated. TYPE is ${types}`,
        repeated(parseParameter),
      )
      .action(
        act(async (context, name: string | undefined, flags: FeatureFlags) => {
          const { addFeature } = await import("../addons/feature/index.ts");
          return addFeature(context, kind as FeatureKind, name, flags);
        }),
      );
  }
};
