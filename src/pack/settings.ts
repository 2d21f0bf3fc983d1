import type { Project } from "../languages/language.ts";
import { HTTP_SETTINGS, hasHttp } from "../project/http-settings.ts";
import { declaredSettings, descriptionOf } from "../project/settings.ts";

export interface UserSetting {
  name: string;
  description: string;
  secret: boolean;
}

/** What whoever installs the server may set. They start it over stdio, so HTTP's are left out. */
export function userSettings(project: Project): UserSetting[] {
  const hidden = ["LOG_LEVEL", ...(hasHttp(project) ? HTTP_SETTINGS.map(({ name }) => name) : [])];
  return declaredSettings(project)
    .filter(({ name }) => !hidden.includes(name))
    .map(({ name, secret }) => ({
      name,
      secret,
      description: descriptionOf(project, name) ?? name,
    }));
}
