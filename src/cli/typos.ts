import { UsageError } from "../util/errors.ts";

/** What other tools call these commands. */
const SYNONYMS = new Map(
  Object.entries({
    init: "create",
    new: "create",
    ls: "list",
    rm: "uninstall",
    register: "install",
  }),
);

/** Likely names for a project that are a slip away from a command. */
const ORDINARY_FOLDERS = ["logic", "remote"];

/** Where no command is named, a word is a folder to create, so a typo would make a project. */
export function refuseCommandAsFolder(word: string | undefined, commands: string[]): void {
  const typed = word?.toLowerCase() ?? "";
  if (!/^[a-z]+$/.test(typed) || ORDINARY_FOLDERS.includes(typed)) return;
  const meant = SYNONYMS.get(typed) ?? commands.find((name) => isTypo(typed, name));
  if (!meant) return;
  throw new UsageError(
    meant === typed
      ? `The command "${word}" goes first, before the flags.`
      : `There is no command "${word}". Did you mean "${meant}"?`,
    `To create a project in a folder of that name, write it as ./${word}`,
  );
}

function isTypo(typed: string, command: string): boolean {
  // In a short name, only swapped letters count as a typo: "calc" is a folder, not "call".
  if (command.length <= 4 && typed.length === command.length) {
    const sorted = (word: string) => [...word].sort().join("");
    if (sorted(typed) !== sorted(command)) return false;
  }
  return withinEdits(typed, command, command.length >= 7 && command[0] === typed[0] ? 2 : 1);
}

/** Whether at most `edits` insertions, deletions, replacements or swaps turn `a` into `b`. */
function withinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (a[0] === b[0]) return withinEdits(a.slice(1), b.slice(1), edits);
  if (edits === 0) return false;
  const swapped = `${a.charAt(1)}${a.charAt(0)}${a.slice(2)}`;
  return (
    withinEdits(a.slice(1), b, edits - 1) ||
    withinEdits(a, b.slice(1), edits - 1) ||
    withinEdits(a.slice(1), b.slice(1), edits - 1) ||
    withinEdits(swapped, b, edits - 1)
  );
}
