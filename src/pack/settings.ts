import { hasHttp } from "../addons/http.ts";
import type { ProjectDraft } from "../generate/target.ts";
import { HTTP_SETTINGS } from "../project/http-settings.ts";
import { declaredSettings } from "../project/settings.ts";

export interface UserSetting {
  name: string;
  description: string;
  secret: boolean;
}

/** What whoever installs the server may set. They start it over stdio, so HTTP's are left out. */
export function userSettings(target: ProjectDraft): UserSetting[] {
  const hidden = ["LOG_LEVEL", ...(hasHttp(target) ? HTTP_SETTINGS.map(({ name }) => name) : [])];
  const example = target.draft.read(".env.example") ?? "";
  return declaredSettings(target)
    .filter(({ name }) => !hidden.includes(name))
    .map(({ name, secret }) => {
      // The line above it, unless that is another variable.
      const comment = new RegExp(`^# *(?! |\\w+ *=)(.+)\\n[# ]*${name} *=`, "m");
      return { name, secret, description: example.match(comment)?.[1]?.trim() ?? name };
    });
}
