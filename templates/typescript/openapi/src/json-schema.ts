import { fromJsonSchema, type JsonSchemaType } from "@modelcontextprotocol/server";
import * as z from "zod";

/** For a value that zod cannot describe exactly. It is listed and checked by this schema. */
export function jsonSchema(schema: JsonSchemaType) {
  // Compiled at the first call, so that it does not slow the start.
  let compiled: ReturnType<typeof fromJsonSchema> | undefined;
  return z
    .unknown()
    .superRefine(async (value, context) => {
      compiled ??= fromJsonSchema(schema);
      const { issues = [] } = await compiled["~standard"].validate(value);
      for (const { message } of issues) context.addIssue(message);
    })
    .meta({ ...(schema as object) });
}
