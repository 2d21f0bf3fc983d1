import { expect, test } from "vitest";
import { recordedSecrets } from "../../../src/project/recorded-secrets.ts";
import {
  declaredSecrets,
  declareSetting,
  neededSecrets,
  settingsPath,
} from "../../../src/project/settings.ts";
import { drafted } from "../../support/projects.ts";

function withSettings(language, change) {
  const project = drafted(language);
  project.draft.write(settingsPath(project), change(project.draft.read(settingsPath(project))));
  return project;
}

const OPENING = "const Settings = z.object({";
const CLASS = /class Settings.*/;

test.each([
  ["typescript", OPENING, "const Settings = z.strictObject({ MINE: secret,"],
  ["typescript", OPENING, 'const Settings = z\n  .looseObject({\n  "MINE": z.optional(secret),'],
  ["typescript", OPENING, `const key = secret.describe("A");\n${OPENING}\n  MINE:\n    key,`],
  [
    "typescript",
    OPENING,
    `${OPENING}\n  A: z.string().regex(/["{]/), // B: secret\n  MINE: secret,`,
  ],
  ["typescript", OPENING, `${OPENING}\n  A: z.url().default("http://secret"), MINE: secret,`],
  ["typescript", OPENING, `const more = { MINE: secret };\n${OPENING}\n  ...more,`],
  ["python", CLASS, "$&\n    MINE: None | pydantic.SecretStr = None"],
  ["python", CLASS, "$&\n# B: SecretStr\n    MINE: Annotated[\n        SecretStr, 1\n    ]"],
  ["python", CLASS, 'Key = SecretStr | None\n$&\n    A: str = "SecretStr"\n    MINE: Key = None'],
  ["python", CLASS, "class Base(BaseModel):\n    MINE: SecretStr\nclass Settings(Base):"],
])(
  "%s: a secret declared by hand is found, and recorded with the next (%#)",
  (language, from, to) => {
    const project = withSettings(language, (text) => text.replace(from, to));
    expect(declaredSecrets(project)).toEqual(["MINE"]);
    declareSetting(project, { name: "NEXT", description: "Next", secret: true });
    expect(recordedSecrets(project).sort()).toEqual(["MINE", "NEXT"]);
    expect(neededSecrets(project)).toEqual(["NEXT"]);
  },
);
