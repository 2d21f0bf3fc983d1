// What a generated project must keep to itself, in either language.
import { generateKeyPairSync } from "node:crypto";
import { symlinkSync } from "node:fs";
import { expect } from "vitest";
import { withServer } from "../mcp.ts";

export const PEM = generateKeyPairSync("rsa", { modulusLength: 1024 })
  .privateKey.export({ type: "pkcs8", format: "pem" })
  .trim();
const PHRASE =
  "quartz zebra vivid jumbo fjord waltz nymph glyph crypt blitz vixen gawky pixie oxbow";

export const SECRETS = {
  PEM_KEY: PEM,
  CRLF_KEY: "first-line-1234\r\nsecond'line\"5678",
  DATABASE_URL: "postgres://ann:s3cr%40t%2Fpw@db.example.com/app",
  PHRASE,
  SHORT: "abc",
  PIN: "42",
};
export const CREATE_FLAGS = [
  ...["--tools", "read_file_summary,search_documents"],
  ...Object.keys(SECRETS).flatMap((name) => ["--secret", name]),
];

/** The tool `leak` prints every secret, logs `text` and the number 42, then crashes with the secrets. */
export function checkRedaction(entry) {
  const text = "abc, abcdef, key=abc, 1.42, s3cr@t/pw, s3cr%40t%2Fpw at db.example.com";
  return withServer(
    entry,
    async ({ error, stderr }) => {
      await error("leak", { text });
      await expect.poll(stderr).toMatch(/call crashed.*\n/);
      const pieces = [...PEM.split("\n").slice(1, -1), ...PHRASE.split(" ").slice(0, 4)];
      for (const piece of [...pieces, "s3cr", "first-line", "5678"])
        expect(stderr()).not.toContain(piece);
      const lines = stderr()
        .match(/^\{"time".*/gm)
        .map((line) => JSON.parse(line));
      expect(lines.find(({ message }) => message === "seen")).toMatchObject({
        text: "[redacted], abcdef, key=[redacted], 1.42, [redacted], [redacted] at db.example.com",
        pin: "[redacted]",
        byKey: { "[redacted]": 420 },
      });
    },
    { env: SECRETS },
  );
}

/** The tool `stray` starts work that fails, and does not wait for it. */
export function checkStrayFailure(entry) {
  return withServer(entry, async ({ data, stderr }) => {
    await data("stray");
    await expect.poll(stderr).toMatch(/"level": ?"error".*nobody waits/);
    await data("stray");
  });
}

export const PRIVATE_DOCUMENTS = [
  ".env",
  ".notes/plan.txt",
  "prod.env",
  "deep/STAGING.ENV",
  "prod.env.bak",
  "prod.env~",
];

export function addPrivateDocuments(box, dir) {
  for (const path of PRIVATE_DOCUMENTS) box.write(`${dir}/docs/${path}`, "KEY=classified\n");
  box.write(`${dir}/docs/my.environment.txt`, "Public\n");
}

export async function checkPrivateDocuments(box, dir, entry) {
  symlinkSync(".env", box.path(dir, "docs/link.txt"));
  symlinkSync(".notes", box.path(dir, "docs/linked"), "dir");
  const paths = [...PRIVATE_DOCUMENTS, "link.txt", "linked/plan.txt", "docs/.env", ".missing"];
  await withServer(entry, async ({ client, data, error }) => {
    for (const path of [...paths, "deep/../.env", box.path(dir, "docs/.env")])
      expect([path, await error("read_file_summary", { path })]).toEqual([path, "File not found"]);
    for (const path of [...paths, "%2Eenv", "prod%2eenv", "%2Enotes%2Fplan.txt"])
      await expect(client.readResource({ uri: `docs:///${path}` })).rejects.toThrow(/not found/);
    const prompt = { name: "summarize_document", arguments: { path: ".env" } };
    await expect(client.getPrompt(prompt)).rejects.toThrow();
    expect((await data("search_documents", { query: "classified" })).matches).toEqual([]);
    const { resources } = await client.listResources();
    expect(resources.map(({ name }) => name)).toEqual(["example.txt", "my.environment.txt"]);
  });
}
