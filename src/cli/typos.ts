import { COMMANDS } from "../commands/index.ts";
import { UsageError } from "../util/errors.ts";

export interface Route {
  name: string;
  /** False when the command is `create` only because none was named. */
  named: boolean;
  args: string[];
  commandLine: string[];
}

/** Flags that take no value, and so may stand before the command's name. */
const LEADING_FLAGS = new Set(["--json", "--yes", "-y", "--dry-run", "--help", "-h"]);

/** What other tools call these commands. */
const SYNONYMS = new Map(
  Object.entries({
    init: "create",
    new: "create",
    ls: "list",
    remove: "uninstall",
    rm: "uninstall",
    register: "install",
  }),
);

export function route(argv: string[]): Route {
  const isFlag = argv[0] === "help" || argv[0] === "version";
  const words = isFlag ? [...argv.slice(1), `--${argv[0]}`] : argv;
  const position = words.findIndex((word) => !LEADING_FLAGS.has(word));
  const first = words[position] ?? "";
  const name = first.toLowerCase();
  if (!Object.hasOwn(COMMANDS, name)) {
    refuseCommandAsFolder(first);
    return { name: "create", named: false, args: words, commandLine: [] };
  }
  const after = words.slice(position + 1);
  // Past the next word too, which may name a subcommand, as in `--json add tool`.
  const rest = after.toSpliced(
    /^[^-]/.test(after[0] ?? "") ? 1 : 0,
    0,
    ...words.slice(0, position),
  );
  const dashes = COMMANDS[name]?.takesCommandLine ? rest.indexOf("--") : -1;
  return dashes === -1
    ? { name, named: true, args: rest, commandLine: [] }
    : { name, named: true, args: rest.slice(0, dashes), commandLine: rest.slice(dashes + 1) };
}

/** Where no command is named, a word is a folder to create, so a slip would make a project. */
export function refuseCommandAsFolder(word = ""): void {
  const typed = word.toLowerCase();
  if (!/^[a-z]+$/.test(typed)) return;
  const meant = SYNONYMS.get(typed) ?? Object.keys(COMMANDS).find((name) => isTypo(typed, name));
  if (!meant) return;
  throw new UsageError(
    meant === typed
      ? `The command "${word}" goes first, before the flags.`
      : `There is no command "${word}". Did you mean "${meant}"?`,
    `To create a project in a folder of that name, write it as ./${word}`,
  );
}

function isTypo(typed: string, command: string): boolean {
  // One other letter makes another word of a short one: calc is not call.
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
