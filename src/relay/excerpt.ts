import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ENV_FILE, envFileText, readEnv } from "../secrets/env-file.ts";
import { isSecretName } from "../secrets/names.ts";
import { findSecrets } from "../secrets/patterns.ts";
import { maskerOf, maskSpans } from "../secrets/redact.ts";

const SHOWN_LINES = 25;
const SHOWN_LINE_LENGTH = 300;
const LIBRARY_FRAME = /^\s+at (.* \()?node:|^\s+File "<frozen/;
/** A value this short is a secret only if its name says so. Masking `3000` would garble a trace. */
const SHORTEST_UNNAMED_SECRET = 8;

/** The end of a failed start's output, for a model to read. Any value in `.env` may be a secret. */
export function excerptOf(output: string, dir: string): string {
  const stored = [...readEnv(envFileText(join(dir, ENV_FILE)))].filter(
    ([name, value]) => isSecretName(name) || value.length >= SHORTEST_UNNAMED_SECRET,
  );
  const given = Object.entries(process.env).filter(([name]) => isSecretName(name));
  const mask = maskerOf([...stored, ...given].flatMap(([, value]) => value || []));
  return mask(stripVTControlCharacters(output))
    .split(/\r?\n/)
    .filter((line) => line.trim() && !LIBRARY_FRAME.test(line))
    .slice(-SHOWN_LINES)
    .map((line) => line.replace(/\S+/g, withTokensMasked).slice(0, SHOWN_LINE_LENGTH))
    .join("\n");
}

function withTokensMasked(word: string): string {
  const spans = findSecrets(word).map(({ start, secret }) => ({
    start,
    end: start + secret.length,
  }));
  return maskSpans(word, spans);
}
