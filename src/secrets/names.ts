// Tells a secret from an ordinary setting, by its name and the form of its value.

export const WHOLE_REFERENCE =
  /^(?:(?:Bearer|Basic|[Tt]oken) )?(?:(?:\$\{(?:env:|input:)?|\{env:)[\w-]+\}|\$[A-Z_]+)$/;

const SECRET_WORD =
  /token(?!i[sz])|secret|passw|passphrase|credential|cookie|api_?key|authorization|(?<!mon|don|tur|hoc|joc|whis|hot)key$|(^|_)(key|pass|passcode|pwd?|pat|pin|psk|otp|salt|sig|auth|dsn)($|_)/;
const PASSWORD = /passw|passphrase|(^|_)(pass|pwd?)($|_)/;

/** `--token-file` says where a secret is, and `AUTH_METHOD` how one is used. */
const ABOUT_A_SECRET =
  /_(file|path|dir|url|env|mode|type|method|scheme|provider|strategy|column|field|name|prefix|algorithm)$|^_+no_/;

/** Pairs of a name and a value that together make an ordinary setting. */
const ORDINARY: [name: RegExp, value: RegExp][] = [
  [
    /tokens|(^|_)(max|min)_|_(limit|count|budget|length|size|ttl|timeout|expiry|seconds|ms|port)$/,
    /^\d[\d_.]{0,9}[a-z]{0,2}$/i,
  ],
  [
    /(^|_)auth$|(^|_)(use|enable|disable|require|skip)_|_(enabled|disabled|required)$/,
    /^([01]|on|off|yes|no|none|auto|basic|bearer|digest|token|api[_-]?key|oauth2?|oidc|jwt|sso|iam)$/i,
  ],
  [
    /(^|_)(project|issue|space|sort|order|group|partition|primary|foreign|unique|range|row|index|cache|routing|object|id)_?key$/,
    /^[a-z][a-z_.,:/-]{0,31}\d{0,2}$/i,
  ],
];

/** Base64 may begin with a slash too, so that alone does not make a path. */
const PATH =
  /^(\.\.?|~|[A-Za-z]:|\$\{\w+\})[\\/]|^\/(home|Users|root|etc|run|var|opt|srv|mnt|tmp|usr)\/|^[\w ./\\-]+\.(json|pem|key|p8|p12|pfx|crt|txt|ya?ml|toml)$/;

export const settingWords = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-. ]/g, "_")
    .toLowerCase();

/** Whether a variable, header or flag of this name usually holds a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(settingWords(name));
}

export function isSecretSetting(name: string, value: string): boolean {
  if (!isSecretName(name) || /^(true|false|)$/i.test(value) || WHOLE_REFERENCE.test(value)) {
    return false;
  }
  const words = settingWords(name);
  return !(
    ABOUT_A_SECRET.test(words) ||
    ORDINARY.some(([named, valued]) => named.test(words) && valued.test(value)) ||
    (PATH.test(value) && !PASSWORD.test(words))
  );
}
