import type { Host } from "../util/host.ts";
import { shellOf } from "../util/shell.ts";

/** cmd.exe passes on a pasted line's `# comment`, which every other shell drops. */
export function withoutComment(words: string[], { platform, env }: Host): string[] {
  if (shellOf(platform, env) !== "cmd") return words;
  const start = words.findIndex(
    (word, index) => word === "#" && /^\w/.test(words[index + 1] ?? ""),
  );
  return start === -1 ? words : words.slice(0, start);
}
