import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

/** Colours text for a stream that shows colour. `NO_COLOR` holds. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr) {
  return stream.isTTY && !process.env.NO_COLOR && stream.hasColors()
    ? styleText(style, text, { stream })
    : text;
}
