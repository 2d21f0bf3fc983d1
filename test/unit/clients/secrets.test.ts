import fc from "fast-check";
import { expect, test } from "vitest";
import { secretsOf } from "../../../src/clients/secrets.ts";
import { maskedWords } from "../../../src/secrets/masked-words.ts";
import { maskerOf } from "../../../src/secrets/redact.ts";

const entryWith = (setting) => {
  const [, name, value] = setting.match(/^(.+?)[= ](.*)$/);
  const isFlag = name.startsWith("-");
  return { command: "x", args: isFlag ? [name, value] : [], env: isFlag ? {} : { [name]: value } };
};

test.each([
  'CFG={"apiKey":"hunter22"}',
  'CFG={"db": {"password" : "hunter22"}}',
  'CFG={"inner":"{\\"token\\":\\"hunter22\\"}"}',
  "CFG={'secret': 'hunter22'}",
  'HDRS={"Authorization":"token hunter22"}',
  'OPENAPI_MCP_HEADERS={"X-Api-Key":"hunter22"}',
  '--config {"apiKey":"hunter22"}',
  "--header Authorization: token hunter22",
  "--header X-Api-Key:hunter22",
  "--header Authorization:hunter22",
  "OPENAIKEY=hunter22",
  "MAX_BOT_TOKEN=hunter22",
  "--auth hunter22",
])("%s holds a secret", (setting) => {
  const entry = entryWith(setting);
  expect(maskerOf(secretsOf(entry))("got hunter22")).toBe("got ********");
  expect(maskedWords([...entry.args, setting.replace(/^-.*/, "")]).join()).not.toContain("hunter");
});

test.each([
  "API_KEY=abc",
  "PASSWORD=1234",
  "TOKEN=x",
  "TOKEN=1234",
  "PASSWORD=./x",
  "SECRET_KEY=/aB3+x/Yz",
  "PROJECT_KEY=hunter2222",
  'CFG={"password":1234}',
  'CFG={"apiKeys":["a","b"]}',
])("%s is one too", (setting) => expect(secretsOf(entryWith(setting))).not.toEqual([]));

test.each([
  "--max-output-tokens 4096",
  "TOKENIZERS_PARALLELISM=0",
  "AUTH_METHOD=oauth",
  "JIRA_PROJECT_KEY=PROJ",
  "GOOGLE_APPLICATION_CREDENTIALS=./creds.json",
  "SSH_KEY=~/.ssh/id_rsa",
  "--auth none",
  "--key-column name",
  "SORT_KEY=name",
  "TOKEN_TTL=3600",
  "HOTKEY=F5",
  'CFG={"maxTokens":4096,"sortKey":"name"}',
  'HDRS={"Authorization":"Bearer ${TOKEN}"}',
])("%s is an ordinary setting", (setting) => expect(secretsOf(entryWith(setting))).toEqual([]));

test("a secret in JSON is masked where it stands, whatever it holds", () => {
  const values = fc.string().map((text) => `a${text}`);
  const isMasked = (apiKey) => {
    expect(maskedWords([JSON.stringify({ apiKey, b: 1 })])[0]).toMatch(/^\{"apiKey":"\*{8}/);
  };
  fc.assert(fc.property(values, isMasked), { seed: 1 });
  expect(maskedWords(["API_KEY=KEY"])).toEqual(["API_KEY=********"]);
});
