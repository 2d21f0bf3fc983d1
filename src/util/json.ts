export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date)
  );
}

/** A server may be called `constructor`, so inherited properties must not count. */
export function own(fields: unknown, key: string): unknown {
  return isFields(fields) && Object.hasOwn(fields, key) ? fields[key] : undefined;
}

/** Equality of parsed data, whatever the order of keys or the parser's prototypes. */
export function sameData(a: unknown, b: unknown): boolean {
  if (isFields(a) && isFields(b)) return differingKeys(a, b).length === 0;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameData(item, b[index]));
  }
  return a instanceof Date && b instanceof Date ? a.getTime() === b.getTime() : Object.is(a, b);
}

export function differingKeys(a: Fields, b: Fields): string[] {
  const keys = new Set([...Object.keys(b), ...Object.keys(a)]);
  return [...keys].filter((key) => !sameData(own(a, key), own(b, key)));
}

/** `value` inside one object for each key. */
export function nested(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** The same data, with `change` made to each string in it. */
export function mapStrings<Data>(
  data: Data,
  change: (text: string, key: string) => string,
  key = "",
): Data {
  if (typeof data === "string") return change(data, key) as Data;
  if (Array.isArray(data)) return data.map((item) => mapStrings(item, change, key)) as Data;
  if (!isFields(data)) return data;
  const pairs = Object.entries(data).map(([key, value]) => [key, mapStrings(value, change, key)]);
  return Object.fromEntries(pairs);
}
