// Replays a Dockerfile's steps in clean folders, for machines that have no container engine.
// This machine's Node or Python stands in for the base image's.
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, matchesGlob } from "node:path";
import { filesIn } from "../../src/util/files.ts";
import { succeeds } from "../support/sandbox.ts";

/** As Docker reads it: the last rule that matches a path, or a folder above it, decides. */
export function buildContext(dir) {
  const rules = readFileSync(join(dir, ".dockerignore"), "utf8").match(/^[^#\s].*/gm);
  // Docker's wildcards match a leading dot too.
  const undotted = (path) => path.replace(/(^|\/)\./g, "$1_");
  return filesIn(dir).filter((file) => {
    const paths = file.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));
    const deciding = rules.findLast((rule) =>
      paths.some((path) => matchesGlob(undotted(path), undotted(rule.replace(/^!/, "")))),
    );
    return !deciding || deciding.startsWith("!");
  });
}

async function newStage(box, image) {
  const root = mkdtempSync(join(box.root, "stage-"));
  const base = join(root, "base");
  if (image.startsWith("python:")) await succeeds(box.exec("python3", ["-m", "venv", base]));
  const PATH = [join(base, "bin"), box.env.PATH].join(delimiter);
  return { root, image, env: { PATH, npm_config_prefix: base } };
}

/** Gives the last stage: its working folder, variables, user, health check and command. */
export async function replayDockerfile(box, dir) {
  const context = buildContext(dir);
  const stages = {};
  let stage = {};
  const steps = {
    async FROM([image, , name]) {
      stage = await newStage(box, image);
      stages[name] = stage;
    },
    WORKDIR([path]) {
      stage.cwd = join(stage.root, path);
      mkdirSync(stage.cwd);
    },
    COPY(words) {
      const from = words.join(" ").match(/--from=(\S+)/)?.[1];
      const sources = words.slice(0, -1).filter((word) => !word.startsWith("--"));
      const to = join(stage.cwd, words.at(-1));
      if (from)
        return cpSync(join(stages[from].root, sources[0]), to, {
          recursive: true,
          verbatimSymlinks: true,
        });
      for (const source of sources) {
        const files = context.filter((file) => source === "." || matchesGlob(file, source));
        if (files.length === 0 && !source.includes("*")) throw new Error(`COPY finds no ${source}`);
        for (const file of files) {
          mkdirSync(dirname(join(to, file)), { recursive: true });
          copyFileSync(join(dir, file), join(to, file));
        }
      }
    },
    RUN: (words) =>
      succeeds(
        box.exec("sh", ["-c", words.join(" ")], { cwd: stage.cwd ?? stage.root, env: stage.env }),
      ),
    ENV: (pairs) =>
      Object.assign(stage.env, Object.fromEntries(pairs.map((pair) => pair.split("=")))),
    USER: ([user]) => Object.assign(stage, { user }),
    EXPOSE: ([port]) => Object.assign(stage, { port }),
    HEALTHCHECK: ([, ...words]) => Object.assign(stage, { health: JSON.parse(words.join(" ")) }),
    CMD: (words) => Object.assign(stage, { command: JSON.parse(words.join(" ")) }),
  };
  for (const line of readFileSync(join(dir, "Dockerfile"), "utf8").match(/^[^#\s].*/gm)) {
    const [instruction, ...words] = line.split(" ");
    await steps[instruction](words);
  }
  return stage;
}
