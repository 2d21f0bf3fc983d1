// Swagger 2.0's way of saying things, restated as OpenAPI 3's, one operation at a time.
import type { Fields } from "../../../util/json.ts";
import { fieldsOf, itemsOf, type OpenapiDocument, textOf } from "../read/document.ts";

export const FORM = "application/x-www-form-urlencoded";
export const MULTIPART = "multipart/form-data";

const STYLES: Record<string, string> = {
  ssv: "spaceDelimited",
  tsv: "tabDelimited",
  pipes: "pipeDelimited",
};

const styleOf = ({ collectionFormat }: Fields) => ({
  style: STYLES[textOf(collectionFormat)],
  explode: collectionFormat === "multi",
});

/** In Swagger a parameter doubles as its schema, except that `required` is a boolean. */
const schemaOf = ({ required: _, ...parameter }: Fields) => parameter.schema ?? parameter;

export function upgradeInputs(
  { root }: OpenapiDocument,
  operation: Fields,
  all: Fields[],
): { parameters: Fields[]; requestBody: Fields | undefined } {
  const consumes = itemsOf(operation.consumes ?? root.consumes).map(textOf);
  const body = all.find((parameter) => parameter.in === "body");
  const form = all.filter((parameter) => parameter.in === "formData");
  const parameters = all
    .filter((parameter) => parameter !== body && !form.includes(parameter))
    .map((parameter) => ({
      ...parameter,
      ...(parameter.type === "array" && styleOf(parameter)),
      schema: schemaOf(parameter),
    }));
  if (body) {
    const types = consumes.length > 0 ? consumes : ["application/json"];
    const content = Object.fromEntries(types.map((type) => [type, { schema: body.schema }]));
    return { parameters, requestBody: { ...body, content } };
  }
  if (form.length === 0) return { parameters, requestBody: undefined };

  const byName = (value: (field: Fields) => unknown, fields = form) =>
    Object.fromEntries(fields.map((field) => [textOf(field.name), value(field)]));
  const isMultipart =
    form.some(({ type }) => type === "file") ||
    (consumes.some((type) => type.startsWith(MULTIPART)) && !consumes.includes(FORM));
  const required = form.filter((field) => field.required === true).map(({ name }) => textOf(name));
  const media = {
    schema: { type: "object", properties: byName(schemaOf), required },
    encoding: byName(
      styleOf,
      form.filter(({ type }) => type === "array"),
    ),
  };
  const content = { [isMultipart ? MULTIPART : FORM]: media };
  return { parameters, requestBody: { required: required.length > 0, content } };
}

export function swaggerServers({ root, url }: OpenapiDocument): Fields[] {
  const schemes = itemsOf(root.schemes);
  const path = textOf(root.basePath).replace(/^\/?/, "/");
  const host = textOf(root.host).replace(/^\w+:\/\/|\/+$/g, "");
  if (!host) return [{ url: path }];
  const onlyHttp = schemes.length > 0 ? !schemes.includes("https") : url.protocol === "http:";
  return [{ url: `${onlyHttp ? "http" : "https"}://${host}${path}` }];
}

export function upgradeScheme(scheme: Fields): Fields {
  if (scheme.type === "basic") return { type: "http", scheme: "basic" };
  if (scheme.type !== "oauth2" || scheme.flows) return scheme;
  const flow = scheme.flow === "application" ? "clientCredentials" : textOf(scheme.flow);
  return { ...scheme, flows: { [flow]: fieldsOf(scheme) } };
}
