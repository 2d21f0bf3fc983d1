import type { Variables } from "./host.ts";

const QUOTERS = { posix: posixWord, powershell: powerShellWord, cmd: cmdWord };

/** What cmd.exe and PowerShell both leave alone. A shim drops a bare `--`, and splits `-a.b`. */
const BARE_ON_WINDOWS = /^(?!--$|-.*[.:])[\w+=:./\\-]+$/;
/** PowerShell takes curly quotes for quotes too. */
const SPECIAL_IN_POWERSHELL_STRING = /[$`"“”„]/;
const CMD_VARIABLE = /%[A-Za-z_][\w()]*%/;

/** Words as a person would paste them. On Windows, most lines suit cmd.exe and PowerShell alike. */
export function shellLine(words: string[], platform: NodeJS.Platform, env: Variables = {}): string {
  return words.map(QUOTERS[shellOf(platform, env)]).join(" ");
}

/** Commands to run in turn. PowerShell 5.1 has no `&&`, and cmd.exe no `;`, so there each gets a line. */
export function shellSequence(lines: string[], platform: NodeJS.Platform): string {
  return lines.join(platform === "win32" ? "\n" : " && ");
}

export const commandsIn = (sequence: string) => sequence.split(/ && |\n/);

export function shellOf(platform: NodeJS.Platform, env: Variables): keyof typeof QUOTERS {
  if (platform !== "win32" || env.MSYSTEM) return "posix";
  // cmd.exe sets PROMPT, even when npx starts it from PowerShell, which adds the user's own modules.
  const isPowerShell = env.USERPROFILE && env.PSModulePath?.includes(env.USERPROFILE);
  return env.PROMPT && !isPowerShell ? "cmd" : "powershell";
}

function posixWord(word: string): string {
  // Escaped, so that the line stays one line, and survives being indented on a screen.
  if (/[\n\r\t]/.test(word)) {
    return `$'${word.replace(/[\\\n\r\t]/g, (found) => JSON.stringify(found).slice(1, -1)).replaceAll("'", "\\'")}'`;
  }
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function powerShellWord(word: string): string {
  if (BARE_ON_WINDOWS.test(word)) return word;
  if (!SPECIAL_IN_POWERSHELL_STRING.test(word)) return `"${word}"`;
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

function cmdWord(word: string): string {
  if (BARE_ON_WINDOWS.test(word)) return word;
  if (!CMD_VARIABLE.test(word)) return cmdString(word);
  // A percent sign can be escaped only outside quotes.
  const parts = word.split("%").map((part) => part && cmdString(part));
  return parts.join("^%");
}

/** Backslashes are doubled only where a quote follows them. */
function cmdString(text: string): string {
  const doubled = `${text}"`.replace(/(\\+)("?)/g, (all, run, quote) => (quote ? run + all : all));
  return `"${doubled.slice(0, -1).replaceAll('"', '""')}"`;
}
