/** Words as a person would paste them: for PowerShell on Windows, for a POSIX shell elsewhere. */
export function shellLine(words: string[], platform: NodeJS.Platform): string {
  return words.map(platform === "win32" ? powerShellWord : posixWord).join(" ");
}

/** Commands to run in turn. Windows' own PowerShell has no `&&`. */
export function shellSequence(lines: string[], platform: NodeJS.Platform): string {
  return lines.join(platform === "win32" ? "; " : " && ");
}

function posixWord(word: string): string {
  // Escaped, so that the line stays one line, and survives being indented on a screen.
  if (/[\n\r\t]/.test(word)) {
    return `$'${word.replace(/[\\\n\r\t]/g, (found) => JSON.stringify(found).slice(1, -1)).replaceAll("'", "\\'")}'`;
  }
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function powerShellWord(word: string): string {
  // PowerShell takes curly quotes for quotes too.
  return /^[\w+=:./\\-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}
