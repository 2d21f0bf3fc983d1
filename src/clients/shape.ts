import { isHttp, type ServerEntry } from "../server/entry.ts";
import { type Fields, isFields } from "../util/json.ts";

/** How a client spells an entry. */
export interface Shape {
  /** The fixed fields of each kind of entry. Without `http`, it takes no URL. */
  stdio: Fields;
  http?: Fields;
  urlKey: string;
  envKey: string;
  headersKey: string;
  /** Whether `command` is one array that holds the arguments too. */
  commandIsArray?: boolean;
  honoursCwd?: boolean;
  /** Whether variables are named in keys of their own, as in Codex, and not inside values. */
  namesVariables?: boolean;
}

export const PLAIN: Shape = { stdio: {}, urlKey: "url", envKey: "env", headersKey: "headers" };
export const UNTYPED: Shape = { ...PLAIN, http: {} };
export const TYPED: Shape = { ...PLAIN, stdio: { type: "stdio" }, http: { type: "http" } };

/** A value that the client takes from its own environment. */
interface Reference {
  variable: string;
  bearer?: boolean;
}

/** An entry, and the variables or headers of it that are given by reference instead. */
export interface Server {
  entry: ServerEntry;
  references: Record<string, Reference>;
}

export const URL_KEYS = ["url", "httpUrl", "serverUrl"];

/** An entry's variables, or its headers. */
export const valuesOf = (entry: ServerEntry) => (isHttp(entry) ? entry.headers : entry.env);

export function withValues(entry: ServerEntry, values: Record<string, string>): ServerEntry {
  return isHttp(entry) ? { ...entry, headers: values } : { ...entry, env: values };
}

/** Puts references among the values, as whatever `spell` makes of each variable's name. */
export function inlined({ entry, references }: Server, spell: (variable: string) => string) {
  const spelled = Object.entries(references).map(([key, { variable, bearer }]) => [
    key,
    (bearer ? "Bearer " : "") + spell(variable),
  ]);
  return withValues(entry, { ...valuesOf(entry), ...Object.fromEntries(spelled) });
}

const unlessEmpty = (key: string, value: object) =>
  Object.keys(value).length > 0 ? { [key]: value } : {};

/** `references` must be empty unless the shape names variables. */
export function toFields({ entry, references }: Server, shape: Shape): Fields {
  if (isHttp(entry)) {
    const all = Object.entries(references);
    const token = all.find(([, { bearer }]) => bearer)?.[1];
    const named = all.flatMap(([key, { variable, bearer }]) => (bearer ? [] : [[key, variable]]));
    return {
      ...shape.http,
      [shape.urlKey]: entry.url,
      ...unlessEmpty(shape.headersKey, entry.headers),
      ...(token && { bearer_token_env_var: token.variable }),
      ...unlessEmpty("env_http_headers", Object.fromEntries(named)),
    };
  }
  const { command, args, env, cwd } = entry;
  return {
    ...shape.stdio,
    ...(shape.commandIsArray ? { command: [command, ...args] } : { command, args }),
    ...unlessEmpty(shape.envKey, env),
    ...unlessEmpty("env_vars", Object.keys(references)),
    ...(cwd && { cwd }),
  };
}

/** Lifts what Cline's CLI nests under `transport`, and older Zed under `command`. */
export function flattened(fields: Fields): Fields {
  const { transport, command, ...rest } = fields;
  if (isFields(transport)) return { ...transport, ...rest };
  if (!isFields(command)) return fields;
  const { path, ...launch } = command;
  return { command: path, ...launch, ...rest };
}

function textsOf(value: unknown): Record<string, string> {
  const pairs = isFields(value) ? Object.entries(value) : [];
  return Object.fromEntries(pairs.map(([key, text]) => [key, String(text)]));
}

const wordsOf = (value: unknown) => (Array.isArray(value) ? value.map(String) : []);

/** Reads an entry back, unexpanded. Gives `undefined` where it has no command or URL. */
export function fromFields(raw: unknown, shape: Shape): Server | undefined {
  if (!isFields(raw)) return undefined;
  const fields = flattened(raw);
  const named = shape.namesVariables ? fields : {};
  const references: Server["references"] = {};
  const [command, ...args] = shape.commandIsArray
    ? wordsOf(fields.command)
    : [fields.command, ...wordsOf(fields.args)];
  if (typeof command === "string") {
    for (const variable of wordsOf(named.env_vars)) references[variable] = { variable };
    const cwd = shape.honoursCwd && typeof fields.cwd === "string" ? { cwd: fields.cwd } : {};
    const env = textsOf(fields[shape.envKey]);
    return { entry: { command, args: args as string[], env, ...cwd }, references };
  }
  const url = URL_KEYS.map((key) => fields[key]).find((value) => typeof value === "string");
  if (url === undefined) return undefined;
  for (const [header, variable] of Object.entries(textsOf(named.env_http_headers))) {
    references[header] = { variable };
  }
  if (typeof named.bearer_token_env_var === "string") {
    references.Authorization = { variable: named.bearer_token_env_var, bearer: true };
  }
  return { entry: { url, headers: textsOf(fields[shape.headersKey]) }, references };
}

export function isDisabled(raw: unknown): boolean {
  return isFields(raw) && (raw.disabled === true || raw.enabled === false);
}

/** The variables or headers that an entry sets, by value or by reference. */
export function namesSetBy(raw: unknown, shape: Shape): string[] {
  const server = fromFields(raw, shape);
  return server ? Object.keys({ ...valuesOf(server.entry), ...server.references }) : [];
}
