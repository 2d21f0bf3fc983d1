// Keeps secrets from a file that Git would commit.

import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import ignore from "ignore";
import { CliError } from "../util/errors.ts";
import { findUp, isWithin } from "../util/files.ts";
import { programPath } from "../util/path-lookup.ts";

export function isIgnoredBy(gitignore: string, path: string): boolean {
  return ignore({ ignorecase: false }).add(gitignore).ignores(path);
}

/**
 * Throws if Git tracks the file, or if it is a link to one that Git does not ignore. A hard link
 * needs no check, since the file is replaced and its other names keep the old text.
 */
export function checkUncommitted(file: string, gitignore: string): void {
  const isLink = existsSync(file) && lstatSync(file).isSymbolicLink();
  const real = isLink ? realpathSync(file) : file;
  const isInRepository = findUp(dirname(real), ".git") !== undefined;
  const isTracked =
    isInRepository && gitAgrees(["--literal-pathspecs", "ls-files", "--error-unmatch"], real);
  if (!isLink) {
    if (!isTracked) return;
    throw new CliError(
      "env-file-tracked",
      `Git tracks ${file}, so a secret in it would be committed.`,
      { hint: "Run `git rm --cached .env`, then run this again." },
    );
  }

  const project = realpathSync(dirname(file));
  // A project without a repository may get one later.
  const isIgnored = isInRepository
    ? gitAgrees(["check-ignore"], real)
    : !isWithin(real, project) || isIgnoredBy(gitignore, relative(project, real));
  if (isIgnored && !isTracked) return;
  throw new CliError(
    "env-file-tracked",
    `${file} is a link to ${real}, which Git ${isTracked ? "tracks" : "does not ignore"}, so a secret in it could be committed.`,
    {
      hint: "Replace the link with a copy, or link to a file that Git ignores. Then run this again.",
    },
  );
}

function gitAgrees(args: string[], file: string): boolean {
  // In a Git hook, these would name the hook's repository and not the file's.
  const unset = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const { status } = spawnSync(
    programPath("git", process.env),
    ["-c", "core.fsmonitor=", ...args, "--", `./${basename(file)}`],
    {
      cwd: dirname(file),
      env: { ...process.env, ...unset },
      stdio: "ignore",
    },
  );
  return status === 0;
}
