// Generators of config texts, in the layouts that people and programs really write.
import fc from "fast-check";

export const anyText = fc.oneof(
  fc.constantFrom("${HOME}", "C:\\Users\\é", 'say "hi"', "a\nb", "// no", "# no", "$&", "'''", "}"),
  fc.string({ unit: "grapheme", maxLength: 8 }),
);
export const anyName = fc.constantFrom("demo", "my.server", "a b", "constructor", "1", "é@x/y");

export const anyEntry = fc.record(
  {
    command: anyText,
    args: fc.array(anyText, { maxLength: 3 }),
    env: fc.dictionary(fc.constantFrom("A", "B", "C.D"), anyText),
    timeout: fc.nat(),
  },
  { requiredKeys: ["command"] },
);

const anyEol = fc.constantFrom("\n", "\r\n");

const JSON_VALUES = [
  "1.0",
  "12345678901234567890",
  "1e3",
  "null",
  '"\\u00e9\\/ ${VAR} // text"',
  "[]",
  '[1, {"mcpServers": {}}]',
  '{"command":"x","args":["a"],"env":{"A":"1","KEEP":"${KEEP}"}}',
];

/** A JSON text, with `entry` among its servers if given. `table` is whether it has a servers' table. */
export function jsonLayout(keys, entry = fc.constant(undefined)) {
  return fc
    .record({
      eol: anyEol,
      unit: fc.constantFrom("  ", "    ", "\t", ""),
      wild: fc.boolean(),
      comments: fc.boolean(),
      trailingCommas: fc.boolean(),
      table: fc.constantFrom(true, true, true, "null", "absent"),
      dice: fc.infiniteStream(fc.nat(1000)),
      entry,
    })
    .map(({ eol, unit, wild, comments, trailingCommas, table, dice, entry }) => {
      const pick = (...choices) => choices[dice.next().value % choices.length];
      let serial = 0;
      const remark = () =>
        comments
          ? pick(
              "",
              "",
              "",
              ` // note${++serial} "a": {, ${eol}`,
              ` /* note${++serial} }${pick("", eol)} */`,
            )
          : "";
      const stray = () => (wild ? pick("", "", " ", eol, "\t") + remark() : "");
      const gap = (depth) => {
        const note = remark();
        const tidy = unit ? (note.endsWith(eol) ? "" : eol) + unit.repeat(depth) : "";
        return note + (wild ? pick(tidy, tidy, "", " ", ` ${tidy}`, eol + tidy) : tidy);
      };
      const object = (members, depth) => {
        const body = members.map(
          ([key, value]) =>
            `${gap(depth + 1)}${JSON.stringify(key)}${stray()}:${stray()}${value}${stray()}`,
        );
        const comma = body.length > 0 && trailingCommas ? pick(",", ",", "") : "";
        return `{${body.join(",")}${comma}${body.length > 0 ? gap(depth) : pick("", " ", gap(depth))}}`;
      };
      const others = (prefix) =>
        Array.from({ length: pick(0, 0, 1, 2) }, (_, n) => [prefix + n, pick(...JSON_VALUES)]);
      const fields = (value, depth) =>
        typeof value === "object" && !Array.isArray(value)
          ? object(
              Object.entries(value).map(([key, inner]) => [key, fields(inner, depth + 1)]),
              depth,
            )
          : JSON.stringify(value);
      const level = (depth) => {
        let ours = [];
        if (depth === keys.length)
          ours = entry ? [[entry.name, fields(entry.value, depth + 1)]] : [];
        else if (entry || table === true || depth < keys.length - 1)
          ours = [[keys[depth], level(depth + 1)]];
        else if (table === "null") ours = [[keys[depth], "null"]];
        return object([...others("before"), ...ours, ...others("after")], depth);
      };
      return { text: stray() + level(0) + pick("", eol) + stray(), table: table === true, entry };
    });
}

const quoted = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object") return quoted(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${quoted(key)} = ${inline(inner)}`)
    .join(", ")} }`;
}

function dotted(prefix, value) {
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "env" && Object.keys(inner).length > 0
      ? dotted(`${prefix}env.`, inner)
      : `${prefix}${quoted(key)} = ${inline(inner)}`,
  );
}

/** A TOML text, with its servers as tables, sub-tables far apart, dotted keys or inline tables. */
export function tomlLayout(entry = fc.constant(undefined)) {
  return fc
    .record({
      eol: anyEol,
      style: fc.constantFrom("tables", "tables", "under a header", "dotted", "inline"),
      dice: fc.infiniteStream(fc.nat(1000)),
      entry,
    })
    .map(({ eol, style, dice, entry }) => {
      const pick = (...choices) => choices[dice.next().value % choices.length];
      let serial = 0;
      const others = (prefix) =>
        Array.from({ length: pick(0, 1, 2) }, (_, n) => [
          prefix + n,
          { command: "x", env: { A: "1" } },
        ]);
      const servers = [
        ...others("before"),
        ...(entry ? [[entry.name, entry.value]] : []),
        ...others("after"),
      ];
      const top = pick(
        [],
        ["big = 9223372036854775807", "one = 1.0"],
        [`text = '''${eol}[mcp_servers.demo]${eol}'''`],
      );
      const tables = [];
      const distant = [];
      if (style === "inline") top.push(`mcp_servers = ${inline(Object.fromEntries(servers))}`);
      if (style === "under a header") tables.push("[mcp_servers]");
      for (const [name, value] of style === "inline" ? [] : servers) {
        const key = style === "under a header" ? quoted(name) : `mcp_servers.${quoted(name)}`;
        if (style === "tables") {
          const { env, ...rest } = value;
          const apart = env && pick(true, false);
          tables.push(pick(`[${key}]`, `[ ${key} ]`), ...dotted("", apart ? rest : value));
          if (apart) pick(tables, distant).push(`[${key}.env]`, ...dotted("", env));
        } else {
          const lines = pick(dotted(`${key}.`, value), [`${key} = ${inline(value)}`]);
          (style === "dotted" ? top : tables).push(...lines);
        }
      }
      const unrelated = pick(
        [],
        ['[projects."/a b"]', "when = 2026-01-02T03:04:05Z"],
        ["[[rules]]"],
      );
      const lines = [...top, ...tables, ...unrelated, ...distant].flatMap((line) => [
        ...pick([], [], [""], ["  "], [`# note${++serial}`], ["", `# note${++serial}`]),
        pick("", "", "\t") + line + pick("", "", " ", ` # note${++serial}`),
      ]);
      const text = lines.join(eol) + pick("", eol, eol, eol + eol, `${eol}# note${++serial}`);
      return { text, table: true, entry };
    });
}
