import type { Addon } from "../addon.ts";
import { type OpenapiFlags, SELECTION_OPTIONS, UPDATE_OPTIONS } from "./options.ts";

export const openapiAddon: Addon = {
  id: "openapi",
  summary: "tools for a REST API, from its OpenAPI document; run it again to update them",
  argument: { name: "<spec>", description: "the document's path or URL" },
  options: SELECTION_OPTIONS,
  addOptions: UPDATE_OPTIONS,
  onCreate: {
    key: "fromOpenapi",
    description:
      "make tools for a REST API, from its OpenAPI document's path or URL. The next five flags go with it",
    question: "Where is the OpenAPI document? Give its path or URL",
  },
  bringsTools: true,

  async apply(context, project, [spec = ""], flags: OpenapiFlags) {
    const { addOpenapi } = await import("./apply.ts");
    return addOpenapi(context, project, spec, flags);
  },
};
