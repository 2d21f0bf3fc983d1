const NEEDS_ESCAPE =
  /(?! )[\p{Cc}\p{Z}\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]|(?<=\$)\{/gu;
/**
 * A string literal that means the same in TypeScript and Python, with the quotes that Biome and
 * Ruff would choose. Characters that cannot be seen, or that reorder a line, are escaped, and so is
 * the brace of `${`, which a linter takes for a mistake.
 */
export function quote(text: string): string {
  const mark = text.split('"').length > text.split("'").length ? "'" : '"';
  const requote = (piece: string) => {
    if (piece.at(-1) === mark) return `\\${mark}`;
    return piece === '\\"' ? '"' : piece;
  };
  const body = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, requote)
    .replace(NEEDS_ESCAPE, unicodeEscape);
  return mark + body + mark;
}

/** A TOML basic string. It differs from JSON's in having no lone surrogates and no bare DEL. */
export function quoteToml(text: string): string {
  return JSON.stringify(Buffer.from(text).toString()).replace(/\p{Cc}/gu, unicodeEscape);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
