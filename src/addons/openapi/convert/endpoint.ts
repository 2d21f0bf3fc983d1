// One operation -> all that a tool for it needs, but for its name.

import type { JsonSchema } from "../../../schema/json-schema.ts";
import { withoutAccents } from "../../../util/case.ts";
import type { Fields } from "../../../util/json.ts";
import { fieldsOf, itemsOf, type OpenapiDocument, textOf } from "../read/document.ts";
import { UnusableError } from "../read/limits.ts";
import type { Operation } from "../read/operations.ts";
import {
  type Body,
  bodyOf,
  declaredInputs,
  type Input,
  isJsonType,
  parameterInput,
} from "./inputs.ts";
import { prose, sentences } from "./prose.ts";
import type { Access, Security } from "./security.ts";
import { ownAddress } from "./servers.ts";

const PLACEHOLDER_OR_UNSAFE_CHARACTER = /\{([^{}]+)\}|[^\w!$&'()*+,./:;=@~%-]|%(?![\dA-Fa-f]{2})/gu;

const LONGEST_TITLE = 80;
const LONGEST_DESCRIPTION = 800;
const LONGEST_ARGUMENT = 60;
const PLACEHOLDER = /\{([^{}]+)\}/g;

export interface Argument extends Input {
  /** What the model calls it. */
  argument: string;
}

export interface Endpoint extends Access {
  operation: Operation;
  title: string | undefined;
  description: string;
  annotations: Record<string, boolean>;
  inputSchema: JsonSchema;
  /** Percent-encoded, but for its placeholders. */
  path: string;
  /** What the document's path has after `?`. */
  fixedQuery: [string, string][];
  arguments: Argument[];
  body: Omit<Body, "inputs"> | undefined;
  /** Only where the operation does not answer in plain JSON. */
  accept: string | undefined;
  /** Only where the operation has a server of its own. */
  server: string | undefined;
}

/** Throws `Unusable`. */
export function toEndpoint(
  document: OpenapiDocument,
  security: Security,
  operation: Operation,
): Endpoint {
  const { method, fields } = operation;
  if (method === "TRACE") throw new UnusableError("uses TRACE, which would echo the credentials");
  const { parameters, requestBody } = declaredInputs(document, operation);
  const takesBody = method !== "GET" && method !== "HEAD";
  if (!takesBody && requestBody?.required === true) {
    throw new UnusableError(`needs a body, which a ${method} request cannot have`);
  }
  const credentials = parameters.filter((parameter) => security.standingFor(parameter));
  const declared = parameters
    .filter((parameter) => !credentials.includes(parameter))
    .flatMap((parameter) => parameterInput(document, parameter) ?? []);
  const { path, fixedQuery, inputs } = readPath(operation.path, declared);
  const body = takesBody && requestBody ? bodyOf(document, requestBody) : undefined;
  const args = nameArguments([...inputs, ...(body?.inputs ?? [])]);
  const required = args.filter((one) => one.required).map(({ argument }) => argument);
  const server = ownAddress(document, operation);
  return {
    operation,
    ...wording(operation),
    annotations: annotationsOf(operation),
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(args.map(({ argument, schema }) => [argument, schema])),
      ...(required.length > 0 && { required }),
    },
    path,
    fixedQuery,
    arguments: args,
    body: body && { kind: body.kind, contentType: body.contentType },
    accept: acceptOf(document, fields),
    server: server?.url ?? server?.stated.match(/^((?:\/[\w-][\w.-]*)+)\/?$/)?.[1],
    ...security.accessTo(operation, credentials),
  };
}

/** Documents tell apart operations of one path by a query or a fragment, and omit parameters. */
function readPath(stated: string, declared: Input[]) {
  const [template = "", query = ""] = stated
    .replace(/#.*/s, "")
    .toWellFormed()
    .split(/\?(.*)/s);
  const pathInput = (name: string): Input =>
    declared.find((input) => input.in === "path" && input.name === name) ?? {
      in: "path",
      name,
      schema: { type: "string" },
      required: true,
    };
  const names = new Set<string>();
  const path = template
    .trim()
    .replace(/^\/?/, "/")
    .replace(PLACEHOLDER_OR_UNSAFE_CHARACTER, (text, name?: string) => {
      if (name === undefined) return encodeURIComponent(text);
      // {+name} and {name+} may hold slashes, which are sent percent-encoded.
      const bare = declared.some((input) => input.name === name)
        ? name
        : name.replace(/^\+|[+*]$/g, "") || name;
      names.add(bare);
      return `{${bare}}`;
    });
  if (/\/(\.|%2e){1,2}(\/|$)/i.test(path)) throw new UnusableError("has . or .. in its path");

  const inputs = [...[...names].map(pathInput), ...declared.filter((input) => input.in !== "path")];
  const fixedQuery: [string, string][] = [];
  for (const [name, value] of new URLSearchParams(query)) {
    if (inputs.some((input) => input.in === "query" && input.name === name)) continue;
    const [[, placeholder] = []] = value.matchAll(PLACEHOLDER);
    if (placeholder) inputs.push({ ...pathInput(placeholder), in: "query", name });
    else if (!fixedQuery.some(([earlier]) => earlier === name)) fixedQuery.push([name, value]);
  }
  return { path, fixedQuery, inputs };
}

/** Argument names that every host accepts. In a clash, a name that needed no change wins. */
function nameArguments(inputs: Input[]): Argument[] {
  const taken = new Set<string>();
  const names = new Map<Input, string>();
  const isFine = ({ name }: Input) => portableName(name) === name;
  for (const input of [...inputs.filter(isFine), ...inputs.filter((one) => !isFine(one))]) {
    const plain = portableName(input.name);
    const placed = `${input.in === "field" ? "body" : input.in}_${plain}`.slice(
      0,
      LONGEST_ARGUMENT,
    );
    let name = taken.has(plain) ? placed : plain;
    for (let count = 2; taken.has(name); count++) name = `${placed}_${count}`;
    taken.add(name);
    names.set(input, name);
  }
  return inputs.map((input) => ({ ...input, argument: names.get(input) as string }));
}

const COMPARISONS: Record<string, string> = { "<": "lt", "<=": "lte", ">": "gt", ">=": "gte" };

function portableName(name: string): string {
  const plain = withoutAccents(name)
    .replace(/[<>]=?/g, (sign) => `_${COMPARISONS[sign]}_`)
    .replace(/\W+/g, "_");
  const trimmed = /^[A-Za-z]\w*$/.test(name) ? name : plain.split("_").filter(Boolean).join("_");
  const legal = trimmed
    .replace(/^(?![A-Za-z])/, trimmed ? "value_" : "value")
    .slice(0, LONGEST_ARGUMENT);
  // A JavaScript object seems to have `constructor` and the like even when it was not given.
  return legal in Object.prototype ? `${legal}_` : legal;
}

function wording({ key, fields, pathItem }: Operation) {
  const summary = prose(fields.summary ?? pathItem.summary, LONGEST_DESCRIPTION / 2);
  const details = prose(fields.description ?? pathItem.description, LONGEST_DESCRIPTION);
  const repeats = details.toLowerCase().startsWith(summary.toLowerCase().replace(/\.$/, ""));
  const text = (repeats ? details : sentences(summary, details)) || `Send ${prose(key, 200)}.`;
  return {
    title: summary && summary.length <= LONGEST_TITLE ? summary.replace(/\.$/, "") : undefined,
    description: sentences(fields.deprecated === true && "Deprecated", text),
  };
}

/** A POST may do anything, so it is not promised to be harmless. */
function annotationsOf({ method, readOnly }: Operation): Record<string, boolean> {
  if (readOnly) return { readOnlyHint: true, openWorldHint: true };
  const idempotentHint = method === "PUT" || method === "DELETE";
  return { readOnlyHint: false, destructiveHint: true, idempotentHint, openWorldHint: true };
}

function acceptOf(document: OpenapiDocument, fields: Fields): string | undefined {
  const offered = document.isSwagger
    ? itemsOf(fields.produces ?? document.root.produces).map(textOf)
    : Object.entries(fieldsOf(fields.responses))
        .filter(([status]) => status.startsWith("2"))
        .flatMap(([, response]) => typesOfResponse(document, response));
  const types = offered.filter((type) => /^[\w.+-]+\/[\w.+-]+(;[ -~]*)?$/.test(type));
  if (types.some((type) => /^application\/json\s*(; ?charset.*)?$/i.test(type))) return undefined;
  return types.find(isJsonType) ?? ([...new Set(types)].slice(0, 5).join(", ") || undefined);
}

/** Tools return any response as it is, so an unreadable response definition is ignored. */
function typesOfResponse(document: OpenapiDocument, response: unknown): string[] {
  try {
    return Object.keys(fieldsOf(document.follow(response).content));
  } catch (error) {
    if (error instanceof UnusableError) return [];
    throw error;
  }
}
