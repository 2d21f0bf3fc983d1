// Which values may be secret, and how known ones are masked.

import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { doubtsOf, maskedFields, secretsOf } from "../../../src/clients/secrets.ts";
import { maskedWords } from "../../../src/secrets/masked-words.ts";
import { MASK, maskerOf } from "../../../src/secrets/redact.ts";
import { Redactor } from "../../../src/secrets/redactor.ts";
import { entryOf, PLAIN_FORMS, SECRET_FORMS, spaced } from "../../support/secret-forms.ts";

const redact = (text, secrets) => maskerOf(secrets)(text);

function expectHidden(entry, secret) {
  const doubts = doubtsOf(entry);
  expect(doubts).not.toEqual([]);
  const names = doubts.map(({ name }) => name);
  const shown = [maskedFields(entry, false), doubts.map(({ label }) => label), names];
  expect(JSON.stringify(shown)).not.toContain(secret);
  const echoed = [entry.url, ...(entry.args ?? []), ...Object.values(entry.env ?? {})].join(" ");
  expect(redact(echoed, secretsOf(entry))).not.toContain(secret);
  expect(doubtsOf(entry, names)).toEqual([]);
}

test.each(SECRET_FORMS)("%s may be secret", (form, secret) => {
  expectHidden(entryOf(form), spaced(secret));
});

test.each(PLAIN_FORMS)("%s is plainly public", (form) => {
  const entry = entryOf(form);
  expect([doubtsOf(entry), secretsOf(entry)]).toEqual([[], []]);
  expect(maskedFields(entry, false)).toEqual(entry);
});

test("a random key is hidden in any place of a plain command line", () => {
  const key = fc
    .tuple(
      fc.uint8Array({ minLength: 16, maxLength: 48 }),
      fc.constantFrom("hex", "base64", "base64url"),
    )
    .map(([seed, encoding]) =>
      createHash("sha512").update(seed).digest().toString(encoding, 0, seed.length),
    );
  const lines = PLAIN_FORMS.map(entryOf).filter(({ args }) => args?.length);
  const carriers = [
    "§",
    "-k§",
    "--x=§",
    "--name=§",
    "A=§",
    "https://a.example.com/?q=§",
    '{"a":"§"}',
  ];
  const property = fc.property(
    fc.constantFrom(...lines),
    fc.nat(),
    fc.constantFrom(...carriers),
    key,
    (line, at, carrier, secret) => {
      const args = line.args.toSpliced(at % line.args.length, 0, carrier.replace("§", secret));
      expectHidden({ ...line, args }, secret.slice(2, 14));
    },
  );
  fc.assert(property, { seed: 11, numRuns: 1000 });
});

test("any password in a URL is hidden, and is masked when it is printed alone", () => {
  const property = fc.property(fc.string({ minLength: 1 }), (text) => {
    const password = `Z${text}Q`;
    const url = `postgres://ann:${password}@db/shop`;
    expect(maskedWords(["srv", url])).toEqual(["srv", `postgres://ann:${MASK}@db/shop`]);
    const encoded = `postgres://ann:${encodeURIComponent(password)}@db/shop`;
    expect(redact(`<${password}>`, [encoded])).toBe(`<${MASK}>`);
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});

test.each(["a", "a=", "a.", "a:", "/a", "a ", '"', "-a", "a,", "@", "Aaa", "\\", "1"])(
  "a long run of %j takes no more than linear time",
  (unit) => {
    const started = performance.now();
    // Only the short ones are taken apart. Quadratic time would make minutes of the long one.
    const short = ["", "--", "pg://", "https://a/?", '{"a":"'].map(
      (start) => start + unit.repeat(2000),
    );
    for (const text of [...short, unit.repeat(unit === "a=" ? 10_000 : 200_000)]) {
      redact(text, secretsOf({ command: "sh", args: [`${text}!`, "-c", `a ${text}`], env: {} }));
    }
    expect(performance.now() - started).toBeLessThan(10_000);
  },
);

describe("a known secret is masked", () => {
  const lines = [
    "-----BEGIN KEY-----",
    "MIIEvQIBADANBgkq",
    "hkiG9w0BAQEFAASC",
    "Ag=",
    "-----END KEY-----",
  ];

  test.each([
    ["line by line", lines.map((line) => `  '${line}\\n' +`).join("\n")],
    ["with CRLF", lines.join("\r\n")],
    ["escaped twice", JSON.stringify(JSON.stringify(lines.join("\r\n")))],
    ["on one line", lines.join(" ")],
  ])("%s", (_, printed) => {
    for (const lineBreak of ["\n", "\r\n", "\\n"]) {
      expect(redact(printed, [lines.join(lineBreak)])).not.toMatch(/KEY|MII|hki|Ag/);
    }
  });

  test("under four characters, only where it stands alone", () => {
    expect(redact("pin=ab, 'ab' about cab ab-test (ab).", ["ab"])).toBe(
      `pin=${MASK}, '${MASK}' about cab ab-test (${MASK}).`,
    );
    expect(redact("127.0.0.1 said 1", ["1", "", " ", "*"])).toBe(`127.0.0.1 said ${MASK}`);
  });

  test("where it overlaps another", () => {
    expect(redact("<abcdefgh>", ["abcde", "defgh"])).toBe(`<${MASK}>`);
  });

  test("in data, which keeps its structure and its sentences", () => {
    const data = { type: "text", n: 7, texts: ["text", "some text", "7", "got x1", "hunter2!"] };
    const redactor = new Redactor();
    redactor.add(["text", "7", "x1", "hunter2"]);
    expect(redactor.maskData(data)).toEqual({
      ...data,
      texts: [MASK, "some text", MASK, `got ${MASK}`, `${MASK}!`],
    });
  });
});
