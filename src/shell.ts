/** Words as a person would paste them: for PowerShell on Windows, for a POSIX shell elsewhere. */
export function shellLine(words: string[], platform: NodeJS.Platform): string {
  return words.map(platform === "win32" ? powerShellWord : posixWord).join(" ");
}

function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function powerShellWord(word: string): string {
  // PowerShell takes curly quotes for quotes too.
  return /^[\w+=:./\\-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}
