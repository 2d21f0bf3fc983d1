import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { envLine, readEnv } from "../../../src/secrets/env-file.ts";
import { parseEnv } from "../../../templates/typescript/base/src/runtime/env-file.ts";
import cases from "../../support/env-cases.json" with { type: "json" };

/** The server decodes the file first, and takes an empty value as unset. */
const readAsServer = (text) =>
  [...parseEnv(new TextDecoder().decode(Buffer.from(text)))].filter(([, value]) => value);

const unit = fc.constantFrom(..."\"'`\\\n\r\t\u2028 #$={}nrté😀");
const values = fc.array(fc.string({ unit, minLength: 1 }), { maxLength: 4 });
/** The only form that version 0.1.0 wrote. */
const doubleQuoted = (name, value) =>
  `${name}="${value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;

describe.each([
  ["the CLI", readEnv],
  ["a TypeScript server", readAsServer],
])("%s", (_, read) => {
  test.each(cases)("reads $name", ({ text, values }) => {
    expect(Object.fromEntries(read(text))).toEqual(values);
  });

  test.each([envLine, doubleQuoted])("reads back every written value (%#)", (write) => {
    const readsBack = fc.property(values, (written) => {
      const entries = written.map((value, index) => [`V${index}`, value]);
      const text = entries.map(([name, value]) => write(name, value)).join("\n");
      expect([...read(text)]).toEqual(entries);
    });
    fc.assert(readsBack, { seed: 1, numRuns: 2000 });
  });
});
