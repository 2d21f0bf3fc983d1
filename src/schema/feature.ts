import { kebabCase } from "../util/case.ts";
import { WINDOWS_DEVICE } from "../util/files.ts";
import { type JsonSchema, propertiesOf } from "./json-schema.ts";

export const FEATURE_KINDS = ["tool", "resource", "prompt"] as const;
export type FeatureKind = (typeof FEATURE_KINDS)[number];

/** The example that a new tool starts from. */
export type ToolKind = "plain" | "progress" | "confirm" | "image";

export interface FeatureSpec {
  kind: FeatureKind;
  /** Plain, unless it is given. */
  toolKind?: ToolKind;
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

/** What the templates of a feature and its test are named after, such as `tool-image`. */
export function starterName({ kind, toolKind = "plain" }: FeatureSpec): string {
  return toolKind === "plain" ? kind : `${kind}-${toolKind}`;
}

export function uriOf(
  { name, inputSchema }: FeatureSpec,
  segment = (variable: string) => `{${variable}}`,
): string {
  return [
    "resource://",
    kebabCase(name),
    ...propertiesOf(inputSchema).map((property) => segment(property.name)),
  ].join("/");
}

/** A tool in no language's particular form. */
export interface ToolDescription {
  name: string;
  title?: string;
  description: string;
  inputSchema: JsonSchema;
  annotations: ToolAnnotations;
}

/** The names of a feature's files. Its kind is added where the bare name will not do. */
export function featureStems(kind: FeatureKind, name: string, isReserved: boolean) {
  const stem = isReserved || WINDOWS_DEVICE.test(name) ? `${name}_${kind}` : name;
  // A tool and a prompt may share a name, but not a test file or an export.
  return { stem, uniqueStem: kind === "tool" ? stem : `${name}_${kind}` };
}

type ToolAnnotations = Partial<
  Record<"readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint", boolean>
>;
