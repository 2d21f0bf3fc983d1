/** The words of a name in any style: `getUser`, `get-user` and `GET USER` all give get, user. */
export function wordsOf(name: string): string[] {
  const spaced = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/([A-Z])([A-Z][a-z]{2})/g, "$1 $2");
  return (
    withoutAccents(spaced)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

export function withoutAccents(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ß", "ss");
}

export const snakeCase = (name: string) => wordsOf(name).join("_");
export const kebabCase = (name: string) => wordsOf(name).join("-");
export const pascalCase = (name: string) =>
  wordsOf(name)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
export const camelCase = (name: string) =>
  pascalCase(name).replace(/^./, (first) => first.toLowerCase());
