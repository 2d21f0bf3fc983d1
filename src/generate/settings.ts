import { quote } from "../languages/quote.ts";
import { appendOnce, neededFile, sourcePath, type Target } from "./target.ts";

export interface Setting {
  /** The variable's name. */
  name: string;
  /** One line, for `.env.example`. */
  description: string;
  /** Kept out of logs and errors, and never given a default. */
  secret?: boolean;
  /** For a secret that the server can do without, so that `install` does not ask for it. */
  optional?: boolean;
  /** Without one, the setting may be unset, and `requireSetting` says where to set it. */
  default?: string;
}

const MODULES = {
  typescript: {
    file: "settings.ts",
    /** The opening of the list of settings, then its lines, then whatever closes it. */
    list: /(\bconst\s+Settings\s*=\s*z\s*\.object\(\s*\{)(.*?)(\s*^\}\s*\)|\s*\}\s*\)\s*;?\s*^(?:export )?type )/ms,
    declared: /(?:^|[{,])\s*["']?([A-Za-z_]\w*)["']?\s*:\s*(secret\b)?/gm,
    field: ({ name, secret, default: fallback }: Setting) =>
      `${name}: ${secret ? "secret" : `z.string().${fallback === undefined ? "optional()" : `default(${quote(fallback)})`}`},`,
  },
  python: {
    file: "settings.py",
    list: /(^class Settings\b.*?:[^\n]*$)(.*?)(\s*^(?=\S))/ms,
    declared: /^\s+([A-Za-z_]\w*)\s*:\s*((?:Optional\[)?SecretStr\b)?/gm,
    field: ({ name, secret, default: fallback }: Setting) =>
      `${name}: ${secret ? "SecretStr | None = None" : fallback === undefined ? "str | None = None" : `str = ${quote(fallback)}`}`,
  },
};

export function settingsPath(target: Target): string {
  return sourcePath(target, MODULES[target.language].file);
}

/** The settings module is the one place where they are declared, by us or by the project's owner. */
export function declaredSettings(target: Target): { name: string; secret: boolean }[] {
  const { list, declared } = MODULES[target.language];
  const fields = target.draft.read(settingsPath(target))?.match(list)?.[2] ?? "";
  const code = fields.replace(/""".*?"""|^\s*\/\*.*?\*\/|^\s*(\/\/|#)[^\n]*/gms, "");
  return [...code.matchAll(declared)].map(([, name = "", secret]) => ({
    name,
    secret: Boolean(secret),
  }));
}

export function declaredSecrets(target: Target): string[] {
  return declaredSettings(target).flatMap(({ name, secret }) => (secret ? name : []));
}

/** The secrets that some tool cannot do without. In `.env.example`, an optional one is a comment. */
export function neededSecrets(target: Target): string[] {
  const example = target.draft.read(".env.example") ?? "";
  return declaredSecrets(target).filter((name) => new RegExp(`^${name}=`, "m").test(example));
}

/** Types the setting in the settings module and lists it in `.env.example`, unless it is there. */
export function declareSetting(target: Target, setting: Setting): void {
  const path = settingsPath(target);
  const existing = declaredSettings(target).find(({ name }) => name === setting.name);
  if (!existing) insertField(target, path, setting);
  else if (setting.secret && !existing.secret) {
    target.draft.conflict(path, `already declares ${setting.name}, and not as a secret`);
  }
  const comment = setting.description.replace(/\s+/g, " ");
  const line =
    setting.secret && !setting.optional
      ? `${setting.name}=`
      : `# ${setting.name}=${(setting.default ?? "").replace(/\s+/g, " ")}`;
  appendOnce(
    target,
    ".env.example",
    new RegExp(`^[#\\s]*${setting.name}\\s*=`, "m"),
    `# ${comment}\n${line}`,
  );
}

function insertField(target: Target, path: string, setting: Setting): void {
  const text = neededFile(target, path, "settings are declared there");
  if (text === undefined) return;
  const { list, field } = MODULES[target.language];
  if (!list.test(text)) {
    target.draft.conflict(
      path,
      `has no Settings list that can be found. Declare it by hand: ${field(setting)}`,
    );
    return;
  }
  const edited = text.replace(list, (_, opening: string, fields: string, closing: string) => {
    const indent = fields.match(/\n([ \t]+)\S/)?.[1] ?? "  ";
    // Put first where the last field has no comma, which may lie before a comment.
    if (target.language === "typescript" && !/,\s*(\/\/.*)?$/.test(fields)) {
      return `${opening}\n${indent}${field(setting)}${fields}${closing}`;
    }
    return `${opening}${fields}\n${indent}${field(setting)}${closing}`;
  });
  target.draft.write(path, edited);
}
