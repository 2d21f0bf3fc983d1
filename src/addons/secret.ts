import { Option } from "commander";
import type { AddFlags } from "../commands/add.ts";
import type { Extra } from "../commands/create-extras.ts";
import type { AddonResult } from "../generate/addition.ts";
import type { ProjectDraft } from "../generate/target.ts";
import { isSecret, secretsInText } from "../secrets/patterns.ts";
import type { Define } from "../util/context.ts";
import { UsageError } from "../util/errors.ts";
import { listOf } from "../util/options.ts";
import { listed } from "../util/text.ts";
import { sentenceOf } from "./feature/parameters.ts";

/** These steer the server's own process, and a shell's value must not be copied into a project. */
const NOT_SECRETS =
  /^(PATH|HOME|USER|SHELL|PWD|LANG|TERM|TMPDIR|NODE_(OPTIONS|ENV|PATH)|PYTHON(PATH|HOME))$/;

/** A long name, or one that begins like a token, has few digits or none. */
function isToken(typed: string): boolean {
  const digits = typed.match(/\d/g)?.length ?? 0;
  return digits >= 3 ? isSecret("", typed) : digits > 0 && secretsInText(typed).length > 0;
}

function parseSecretName(typed: string): string {
  const name = typed
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s-]+/g, "_")
    .toUpperCase();
  // What was typed may hold the value, so it is not repeated.
  if (typed.includes("=") || isToken(typed)) {
    throw new UsageError(
      "Give only the secret's name: a value on the command line would stay in your shell's history.",
      "The value comes from a masked prompt, or from the variable of that name.",
    );
  }
  if (!/^[A-Z][A-Z\d_]*$/.test(name))
    throw new UsageError(
      "A secret's name is a letter, then letters, digits and underscores, as in API_KEY.",
    );
  if (NOT_SECRETS.test(name))
    throw new UsageError(`${name} belongs to the system, and cannot be a secret's name.`);
  return name;
}

/** Whoever installs a bundle sees it beside the field. */
const usualDescription = (name: string) => `${sentenceOf(name).replace(/\bapi\b/i, "API")}.`;

async function declareSecrets(
  target: ProjectDraft,
  names: string[],
  description?: string,
): Promise<AddonResult> {
  const { declareSetting } = await import("../project/settings.ts");
  for (const name of names)
    declareSetting(target, {
      name,
      description: description ?? usualDescription(name),
      secret: true,
    });
  const reader = target.language === "python" ? "require_setting" : "requireSetting";
  return {
    what: `the secret${names.length > 1 ? "s" : ""} ${listed(names)}`,
    next: [`Read it inside a tool with ${reader}("${names[0]}"), from the settings module.`],
    report: { secrets: names },
  };
}

export const define: Define = (add, act) => {
  add
    .command("secret")
    .description("a key or token, declared in the settings module and kept in a private .env")
    .argument(
      "<name>",
      "the variable's name. Its value comes from that variable, or from a masked prompt",
      parseSecretName,
    )
    .option("--description <text>", "what it is, for .env.example")
    .action(
      act(async (context, name: string, flags: AddFlags & { description?: string }) => {
        const [{ runAddon }, secrets, { valuesSetIn }, { declaredSettings }] = await Promise.all([
          import("../cli/workflow.ts"),
          import("./secret-values.ts"),
          import("../project/env-file.ts"),
          import("../project/settings.ts"),
        ]);
        return runAddon(context, flags, async (target) => {
          const isNew = !declaredSettings(target).some((setting) => setting.name === name);
          const addition = await declareSecrets(target, [name], flags.description);
          // A conflict shows before the person is asked for a value.
          target.draft.throwOnConflict();
          const stored = valuesSetIn(target.draft).get(name);
          const values = await (stored
            ? secrets.gatherReplacement(context, name, stored, flags)
            : secrets.gatherSecrets(context, [name], flags));
          const unset = secrets.storeSecrets(target, values);
          if (isNew) return { ...addition, next: [...unset, ...addition.next] };
          const next = values.get(name)
            ? ["The server reads it when it next starts."]
            : stored
              ? [`To change it, run this in a terminal, or with the variable ${name} set.`]
              : unset;
          return { ...addition, title: `Set the secret ${name}`, next };
        });
      }),
    );
};

export const secretExtra: Extra<{ secret?: string[]; dryRun?: boolean }> = {
  flags: () => [
    new Option(
      "--secret <name>",
      "declare a secret, whose value comes from that variable or a masked prompt; may be repeated",
    ).argParser(listOf(parseSecretName)),
  ],
  async settle(context, { secret: names = [], dryRun }) {
    if (names.length === 0) return undefined;
    const { gatherSecrets, storeSecrets } = await import("./secret-values.ts");
    const values = await gatherSecrets(context, names, { dryRun });
    return {
      words: names.flatMap((name) => ["--secret", name]),
      async generate(target) {
        const addition = await declareSecrets(target, names);
        return { ...addition, next: [...storeSecrets(target, values), ...addition.next] };
      },
    };
  },
};
