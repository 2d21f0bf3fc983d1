export const MASK = "********";

/** Masking shorter values would blank out ordinary words and numbers. */
const SHORTEST_MASKED = 4;

/** Whether a variable, header or flag of this name usually holds a secret. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2");
  return /token|secret|passw|passphrase|credential|cookie|apikey|authorization|(^|[_-])(key|pass|pwd|pat|auth|dsn)($|[_-])/i.test(
    words,
  );
}

/** The values among variables or headers that must never be shown. */
export function secretsIn(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = ""]) => {
    if (name === "PWD") return [];
    if (isSecretName(name)) return [value, value.replace(/^(bearer|basic)\s+/i, "")];
    return value.match(/:\/\/[^/:@\s]*:([^/@\s]+)@/)?.[1] ?? [];
  });
}

export function redact(text: string, secrets: string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_MASKED)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
