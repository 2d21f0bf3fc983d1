// Words that make a value plainly public. One that is missing here costs a question, not a leak.
import { wordSet } from "../util/text.ts";

/** The last word of a name whose value is a choice or a label, as in LOG_LEVEL or --browser. */
export const SETTING_NAMES = wordSet(`
  accept account addr address agent algorithm alias allow allowed app arch backend backoff branch
  browser bucket budget by byte cache cap capability catalog category channel charset cluster
  collection color column command config container context count country currency cwd database
  dataset db debug delay deployment depth description dest destination device dialect dir directory
  disable disabled distro domain driver dst duration editor email enable enabled encoding endpoint
  engine entrypoint env environment exclude expiry ext extension extra feature field file filter
  folder format from group height home host hostname image import include index instance interval
  keyspace label lang language length level limit loader locale location log logging loglevel max
  method min mode model module ms name namespace network only order org organization origin output
  owner package path pattern platform policy port prebuilt prefix preset profile program project
  protocol provider proxy pull python queue region registry repo repository require retries retry
  role root runtime schema scheme scope second server service shell site size sort source src ssl
  sslmode stage store strategy style suffix table tag target team tenant theme timeout timezone
  title tls tool toolset topic transport ttl type tz unit uri url user username var variable version
  volume warehouse width with workdir workspace zone
`);

/** Things whose identifier opens nothing by itself, as in TENANT_ID or --project-ref. */
export const IDENTIFIED = wordSet(`
  account app application base board channel chat client database folder guild instance model org
  organization portal project site space subscription team tenant user workspace
`);

/** Values that are public under any name that is not a secret's. */
export const COMMON_VALUES = wordSet(`
  true false yes no on off none null all any auto default always never enabled disabled enable
  disable required optional require prefer strict ignore trace debug verbose info notice warn
  warning error critical fatal silent quiet stdio stdout stderr sse http https streamable-http tcp
  ws grpc json jsonl yaml toml xml csv html text markdown utf8 utf-8 dev development test testing
  staging prod production sandbox local remote latest stable read write readonly read-only ro rw utc
  gmt localhost run serve server start exec npx uvx uv node python python3 docker bash sh oauth
  oauth2 ubuntu debian
`);

/** Flags that take no value, so that the word after them is not theirs. */
export const SWITCHES = wordSet(`
  -i -it -ti -q -y --yes --rm --init --interactive --quiet --silent --verbose --debug --frozen
  --locked --isolated --offline --refresh --bun --headless --read-only --readonly --
`);

/** The word after one of these names a package, an image or a module. */
export const BEFORE_PACKAGE = wordSet("npx bunx uvx dlx run -y --yes --rm --bun -m");

/** Long flags with one dash, which would otherwise read as a letter and its value. */
export const ONE_DASH_FLAGS = wordSet(`
  classpath executionpolicy noninteractive nologo noprofile password token apikey api-key secret key
`);
