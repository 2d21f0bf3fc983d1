// Finds a server's command line among our own words. PowerShell removes the `--` before it.

import { UsageError } from "../util/errors.ts";
import { isFile } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { flagOf, type OptionTable } from "../util/options.ts";
import { findOnPath } from "../util/path-lookup.ts";
import type { LeafCommand } from "./command.ts";

export const DASHES_HINT =
  'A server\'s command goes last, after "--", as in: "--" npx -y some-server\nType the quotes too, since PowerShell removes a bare --.';

/** Any other word could be a name or a stray part of a value, and must not be run by mistake. */
const RUNNER =
  /(^|[\\/])(node|p?npx|p?npm|yarn|bunx?|deno|tsx|uvx?|pipx|py|python[\d.]*|docker|podman|dotnet|java|cmd|wsl)(\.(exe|cmd))?$/i;

/** Handing one of these to the server would act where the person meant to limit or preview. */
const LIMITING_FLAGS = ["--client", "--dry-run", "--print"];

interface Split {
  own: string[];
  commandLine: string[];
}

export function splitCommandLine(words: string[], spec: LeafCommand, host: Host): Split {
  const dashes = words.includes("--") ? words.indexOf("--") : words.length;
  const start = undashedStart(words.slice(0, dashes), spec, host);
  if (start === undefined)
    return { own: words.slice(0, dashes), commandLine: words.slice(dashes + 1) };
  const split = { own: words.slice(0, start), commandLine: words.slice(start) };
  refuseAmbiguous(split, spec.options);
  return split;
}

const flagIn = (word: string) => word.split("=")[0] ?? "";

function optionFor(word: string, options: OptionTable) {
  const named = Object.entries(options).find(([key, spec]) =>
    [flagOf(key, spec), spec.short].includes(flagIn(word)),
  );
  return named?.[1];
}

/** The positions of the words that are neither one of our flags nor its value. */
function otherWords(words: string[], options: OptionTable): number[] {
  const positions: number[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const option = optionFor(word, options);
    if (!option) positions.push(index);
    else if (option.value && !word.includes("=")) index++;
  }
  return positions;
}

function undashedStart(words: string[], spec: LeafCommand, host: Host): number | undefined {
  const others = otherWords(words, spec.options);
  const isPair = (index: number) => words[index]?.includes("=");
  // `call` has a tool's name and its arguments first.
  const takesPairs = spec.arguments?.some(({ name }) => name.includes("="));
  const [start, ...rest] = takesPairs ? others.slice(1).filter((at) => !isPair(at)) : others;
  const program = words[start ?? -1];
  if (!program || program.startsWith("-") || rest.length === 0) return undefined;
  if (RUNNER.test(program) && rest.some((at) => !words[at]?.startsWith("-"))) return start;
  // A command needs --name, and a folder does not.
  const isNamed = words.slice(0, start).some((word) => flagIn(word) === "--name");
  const path = isNamed && findOnPath(program, host);
  return path && isFile(path) ? start : undefined;
}

function refuseAmbiguous({ own, commandLine }: Split, options: OptionTable): void {
  const hasFlags = own.some((word) => word.startsWith("-"));
  const doubtful = commandLine
    .filter((word) => word.startsWith("--") && optionFor(word, options))
    .map(flagIn)
    .find((flag) => !hasFlags || LIMITING_FLAGS.includes(flag));
  if (!doubtful) return;
  throw new UsageError(
    `${doubtful} follows the server's command, so it could be meant for either program.`,
    DASHES_HINT,
  );
}
