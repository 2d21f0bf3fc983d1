// Imported lazily through this file, so that the bundle holds only what is named here.
export { Client } from "@modelcontextprotocol/sdk/client/index.js";
export { ElicitRequestSchema, ResultSchema } from "@modelcontextprotocol/sdk/types.js";
export { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
