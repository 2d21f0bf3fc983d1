import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "../util/atomic-write.ts";
import { CliError } from "../util/errors.ts";
import { isFile } from "../util/files.ts";
import { isFields } from "../util/json.ts";
import { printableJson } from "../util/text.ts";
import { FORMAT, type Snapshot } from "./snapshot.ts";

const LINE_WIDTH = 100;
const FORMAT_FIELD = new RegExp(`"format"\\s*:\\s*"${FORMAT}"`);

/** Also true of one that is damaged, as by a merge conflict. */
export const looksLikeSnapshot = (path: string) =>
  isFile(path) && FORMAT_FIELD.test(readFileSync(path, "utf8"));

/** Replaces only a snapshot or an empty file, since a mistyped name must not cost a file. */
export function writeSnapshot(path: string, snapshot: Snapshot): void {
  const isEmpty = () => isFile(path) && readFileSync(path).length === 0;
  if (existsSync(path) && !looksLikeSnapshot(path) && !isEmpty()) {
    throw new CliError("snapshot-invalid", `${path} exists, and is not a snapshot.`, {
      hint: "Choose another name, such as contract.json.",
    });
  }
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, `${layOut(snapshot, "", 0)}\n`);
}

/** As Biome does, so that a project's lint passes: a list of plain values takes one line if it fits. */
function layOut(value: unknown, indent: string, taken: number): string {
  const inner = `${indent}  `;
  const block = (open: string, lines: string[], close: string) =>
    lines.length === 0
      ? open + close
      : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
  if (isFields(value)) {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    const lines = fields.map(([name, field], index) => {
      const label = `${printableJson(name)}: `;
      const comma = index < fields.length - 1 ? 1 : 0;
      return label + layOut(field, inner, inner.length + label.length + comma);
    });
    return block("{", lines, "}");
  }
  if (!Array.isArray(value)) return printableJson(value);
  const items = value.map((item) => layOut(item, inner, inner.length + 1));
  const isPlain = items.every((item) => !item.includes("\n"));
  const line = isPlain ? `[${items.join(", ")}]` : undefined;
  return line && taken + line.length <= LINE_WIDTH ? line : block("[", items, "]");
}
