import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/cli/program.ts";
import { filesIn } from "../../src/util/files.ts";
import { CHECKOUT } from "../support/packed-cli.js";

/** A line with `[dir]`, `NAME...` or a template's value shows a form, and is not for pasting. */
const PLACEHOLDER = /\[[a-z-]|\.\.\.|\{\{|--help/;

export const pages = () =>
  ["README.md", ...["docs", "templates"].flatMap(markdownIn)].map((path) => ({
    path,
    text: readFileSync(join(CHECKOUT, path), "utf8"),
  }));

function markdownIn(folder) {
  return filesIn(join(CHECKOUT, folder))
    .filter((file) => /\.md(\.hbs)?$/.test(file))
    .map((file) => `${folder}/${file}`);
}

/** Every line of ours that the manual, the generated READMEs and the help show. */
export async function documentedCommands() {
  const inPages = pages().flatMap(
    ({ text }) => text.match(/^create-mcp-server .*|(?<=`)create-mcp-server [^`\n]*(?=`)/gm) ?? [],
  );
  const loaded = await Promise.all(Object.values(COMMANDS).map(({ load }) => load()));
  const inHelp = loaded
    .flatMap(({ command }) => command.examples?.match(/(?<=^ {2})\S.*?(?= {2}|$)/gm) ?? [])
    .map((line) => `create-mcp-server ${line}`);
  return [...new Set([...inPages, ...inHelp])].filter((line) => !PLACEHOLDER.test(line));
}
