// An operation's parameters and body -> the values that a tool takes, and where each is sent.
import { type JsonSchema, optionsOf, propertiesOf } from "../../../schema/json-schema.ts";
import type { Fields } from "../../../util/json.ts";
import { fieldsOf, itemsOf, type OpenapiDocument, textOf } from "../read/document.ts";
import { UnusableError } from "../read/limits.ts";
import type { Operation } from "../read/operations.ts";
import { prose } from "./prose.ts";
import { portableSchema } from "./schema.ts";
import { HEADER_NAME } from "./security.ts";
import { anyOf, described, FILE, isUpload } from "./shapes.ts";
import { FORM, MULTIPART, upgradeInputs } from "./swagger.ts";

const TEXT_MEDIA_TYPE = /^text\/|[/+-](xml|yaml|(nd)?json|graphql|sql)\b/i;

export interface Input {
  /** A `field` is one property of the body, and `body` is all of it. */
  in: "path" | "query" | "header" | "cookie" | "field" | "body";
  /** On the wire. */
  name: string;
  schema: JsonSchema;
  required: boolean;
  /** Only where it is not the default for its place. */
  style?: { style: string; explode: boolean };
}

export interface Body {
  kind: "json" | "form" | "multipart" | "raw";
  contentType: string;
  inputs: Input[];
}

/** The client sets these, and a model must not. */
const OWN_HEADERS =
  /^(accept|accept-encoding|connection|content-length|content-type|cookie|expect|host|keep-alive|te|transfer-encoding|upgrade)$/i;
const STYLES = /^(simple|label|matrix|form|(space|pipe|tab)Delimited|deepObject)$/;

/** The parameters of the path and of the operation, which overrides them, and the request body. */
export function declaredInputs(document: OpenapiDocument, { fields, pathItem }: Operation) {
  const all = [...itemsOf(pathItem.parameters), ...itemsOf(fields.parameters)].map(document.follow);
  const identity = ({ name, in: place }: Fields) =>
    `${textOf(place)} ${place === "header" ? textOf(name).toLowerCase() : textOf(name)}`;
  const parameters = [...new Map(all.map((one) => [identity(one), one])).values()];
  return document.isSwagger
    ? upgradeInputs(document, fields, parameters)
    : {
        parameters,
        requestBody: fields.requestBody ? document.follow(fields.requestBody) : undefined,
      };
}

export function parameterInput(document: OpenapiDocument, parameter: Fields): Input | undefined {
  const [place, name] = [textOf(parameter.in).toLowerCase(), textOf(parameter.name).trim()];
  const required = place === "path" || parameter.required === true;
  const isKnown = place === "path" || place === "query" || place === "header" || place === "cookie";
  const needsToken = place === "header" || place === "cookie";
  if (!isKnown || !name || (needsToken && !HEADER_NAME.test(name))) {
    if (!required) return undefined;
    throw new UnusableError(`needs a parameter that cannot be sent: "${name}" in "${place}"`);
  }
  if (place === "header" && OWN_HEADERS.test(name)) return undefined;

  return { in: place, name, required, ...parameterFormat(document, parameter, place) };
}

function parameterFormat(document: OpenapiDocument, parameter: Fields, place: string) {
  const [[mediaType = "", media] = []] = Object.entries(fieldsOf(parameter.content));
  const { description, deprecated } = parameter;
  const stated = parameter.schema ?? fieldsOf(media).schema ?? { type: parameter.type };
  const whole = portableSchema(document, {
    allOf: [stated],
    ...(description !== undefined && { description }),
    ...(deprecated !== undefined && { deprecated }),
  });
  if (isJsonType(mediaType)) return { schema: whole, style: { style: "json", explode: false } };
  const schema = asText(whole);
  const usual = place === "query" || place === "cookie" ? "form" : "simple";
  return { schema, style: styleOf(parameter, usual, schema) };
}

/** Outside JSON there is no null, and a value of no stated type is text. */
function asText(schema: JsonSchema): JsonSchema {
  const options = optionsOf(schema)
    .filter(({ type }) => type && type !== "null")
    .map((option) => (option.items ? { ...option, items: asText(option.items) } : option));
  return described(
    options.length > 0 ? anyOf(options) : { type: "string" },
    schema.description ?? "",
  );
}

function styleOf(declared: Fields, usual: string, schema: JsonSchema): Input["style"] {
  const style = STYLES.test(textOf(declared.style)) ? textOf(declared.style) : usual;
  const explode = typeof declared.explode === "boolean" ? declared.explode : style === "form";
  const hasParts = optionsOf(schema).some(({ type }) => type === "array" || type === "object");
  const matters = hasParts || style === "label" || style === "matrix";
  return matters && (style !== usual || explode !== (usual === "form"))
    ? { style, explode }
    : undefined;
}

export const isJsonType = (type: string) => /^[^;]*[/+]json\s*(;|$)/i.test(type);

/** In order of preference. */
const BODY_KINDS: [Body["kind"], (type: string) => boolean][] = [
  ["json", (type) => /^application\/json\s*(;|$)/i.test(type)],
  ["json", isJsonType],
  ["multipart", (type) => type.toLowerCase().startsWith(MULTIPART)],
  ["form", (type) => type.toLowerCase().startsWith(FORM)],
  ["raw", () => true],
];

export function bodyOf(document: OpenapiDocument, requestBody: Fields): Body | undefined {
  const content = fieldsOf(requestBody.content);
  const [chosen] = BODY_KINDS.flatMap(([kind, matches]) =>
    Object.keys(content)
      .filter(matches)
      .map((type) => ({ kind, type })),
  );
  if (!chosen) return undefined;
  const media = fieldsOf(content[chosen.type]);
  const isWild = chosen.type.includes("*") || !/^[\w.+-]+\/[\w.+-]+[ -~]*$/.test(chosen.type);
  const fileDepth = { json: -1, form: -1, multipart: 1, raw: 0 }[chosen.kind];
  const schema = portableSchema(document, media.schema, fileDepth);
  const isData = !isUpload(schema) && (schema.anyOf || (schema.type && schema.type !== "string"));
  const kind = chosen.kind === "raw" && isWild && isData ? "json" : chosen.kind;
  const fallbackType = kind === "json" ? "application/json" : "application/octet-stream";
  const contentType = isWild ? fallbackType : chosen.type;
  const required = requestBody.required === true;
  const description = prose(requestBody.description, 300) || schema.description || "";

  const asOneInput = (whole: JsonSchema, fallback: string): Body => {
    const input = { name: "body", schema: described(whole, description || fallback), required };
    return { kind, contentType, inputs: [{ in: "body", ...input }] };
  };
  if (kind === "raw") {
    return asOneInput(rawSchema(schema, contentType), `The request's body, as ${contentType}`);
  }
  const object = kind === "json" ? schema : asOneObject(schema);
  return canBeFlat(kind, object, required)
    ? { kind, contentType, inputs: fieldInputs(kind, object, media) }
    : asOneInput(object, "The request's body");
}

/** An optional JSON body whose fields are required once it is there cannot be flat arguments. */
function canBeFlat(kind: Body["kind"], schema: JsonSchema, isRequired: boolean): boolean {
  if (!schema.properties) return false;
  return kind !== "json" || (!schema.additionalProperties && (isRequired || !schema.required));
}

function fieldInputs(kind: Body["kind"], schema: JsonSchema, media: Fields): Input[] {
  return propertiesOf(schema).map((field) => {
    const encoding = fieldsOf(fieldsOf(media.encoding)[field.name]);
    const style = kind === "json" ? undefined : fieldStyle(kind, encoding, field.schema);
    return { in: "field", ...field, style };
  });
}

function fieldStyle(kind: Body["kind"], encoding: Fields, schema: JsonSchema): Input["style"] {
  if (isUpload(schema) || isUpload(schema.items)) return undefined;
  if (encoding.style !== undefined || encoding.explode !== undefined) {
    return styleOf(encoding, "form", schema);
  }
  // With no style, an object in a form is sent as JSON.
  const isJson = isJsonType(textOf(encoding.contentType)) && schema.type !== "string";
  const isObject = kind === "form" && schema.type === "object";
  return isJson || isObject ? { style: "json", explode: false } : undefined;
}

function rawSchema(schema: JsonSchema, contentType: string): JsonSchema {
  const isText = TEXT_MEDIA_TYPE.test(contentType);
  if (schema.type === "string") return schema;
  return isText ? { type: "string" } : FILE;
}

/** A form has fields whatever its schema says, so the choices of a union become optional ones. */
function asOneObject(schema: JsonSchema): JsonSchema {
  if (schema.type === "object") return schema;
  const fields = new Map<string, JsonSchema>();
  for (const { properties = {} } of schema.anyOf ?? []) {
    for (const [name, field] of Object.entries(properties)) {
      const earlier = fields.get(name);
      fields.set(name, earlier ? anyOf([earlier, field]) : field);
    }
  }
  return { type: "object", ...(fields.size > 0 && { properties: Object.fromEntries(fields) }) };
}
