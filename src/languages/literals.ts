import { quote } from "../util/quote.ts";

/** Leaves room for the indent and the key before a string, in a line of 100. */
const PIECE_LENGTH = 84;

/** A long text as several string literals, cut after spaces and line ends, for the caller to join. */
export function quotedPieces(text: string): string[] {
  const pieces = [""];
  for (const word of text.split(/(?<=[ \n])/)) {
    const last = pieces.at(-1) as string;
    if (last && (last.endsWith("\n") || last.length + word.length > PIECE_LENGTH))
      pieces.push(word);
    else pieces[pieces.length - 1] = last + word;
  }
  return pieces.map(quote);
}
