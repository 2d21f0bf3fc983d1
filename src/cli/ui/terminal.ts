import * as clack from "@clack/prompts";
import { Cancelled } from "../../util/errors.ts";
import type { Choice, Prompts } from "../../util/ui.ts";
import { paint } from "./paint.ts";
import { describeError, type ErrorDisplay, plainDisplay } from "./plain.ts";

const output = process.stderr;

/** Clack's connected look from `intro` on. Commands that only report have none, and stay plain. */
export function terminalDisplay(): ErrorDisplay {
  let framed = false;
  const inFrame =
    <Args extends unknown[]>(plain: (...args: Args) => void, fancy: (...args: Args) => void) =>
    (...args: Args) =>
      (framed ? fancy : plain)(...args);
  const step = inFrame(plainDisplay.success, (text) => clack.log.step(text, { output }));

  return {
    intro(title) {
      framed = true;
      clack.intro(paint(["bgCyan", "black"], ` ${title} `), { output });
    },
    outro: inFrame(plainDisplay.outro, (text) => clack.outro(text, { output })),
    info: inFrame(plainDisplay.info, (text) => clack.log.info(text, { output })),
    success: step,
    warn: inFrame(plainDisplay.warn, (text) => clack.log.warn(text, { output })),
    section: inFrame(plainDisplay.section, (title, body) =>
      clack.log.success(`${paint("bold", title)}\n${body}`, { output }),
    ),
    error: inFrame(plainDisplay.error, (error) => {
      if (error.code === "cancelled") return clack.cancel(error.message, { output });
      clack.log.error(describeError(error), { output });
      clack.outro(paint("red", "Stopped."), { output });
    }),
    async task(title, work, done) {
      const result = await work().finally(spin(title, framed));
      step(done(result));
      return result;
    },
  };
}

/** Clack's own spinner reads Ctrl-C as a key and exits 0 at once, which would skip our clean-up. */
function spin(title: string, framed: boolean): () => void {
  const frames = clack.unicode ? "◒◐◓◑" : "•oO0";
  const started = Date.now();
  let tick = 0;
  const draw = () => {
    const seconds = Math.floor((Date.now() - started) / 1000);
    const text = `${title}${seconds ? ` (${seconds}s)` : ""}`.slice(0, (output.columns || 80) - 6);
    output.write(`\r\x1b[K${paint("magenta", frames.charAt(tick++ % frames.length))}  ${text}`);
  };
  if (framed) output.write(`${paint("gray", clack.S_BAR)}\n`);
  draw();
  const timer = setInterval(draw, 80);
  return () => {
    clearInterval(timer);
    output.write(framed ? "\r\x1b[K\x1b[A\x1b[K" : "\r\x1b[K");
  };
}

export function terminalPrompts(signal: AbortSignal, mask: (text: string) => string): Prompts {
  const common = (message: string) => ({ output, signal, message: mask(message) });
  const answer = async <Value>(prompt: Promise<Value>) => {
    const value = await prompt;
    if (clack.isCancel(value)) throw new Cancelled();
    return value as Exclude<Value, symbol>;
  };
  const asOptions = <Value extends string>(choices: Choice<Value>[]) =>
    choices.map(({ value, label, hint }) => ({
      value,
      label: mask(label),
      hint: hint && mask(hint),
    })) as clack.Option<Value>[];

  return {
    async text({ message, fallback = "", validate }) {
      const settle = (typed = "") => typed.trim() || fallback;
      const prompt = clack.text({
        ...common(message),
        placeholder: fallback,
        defaultValue: fallback,
        validate: (typed) => validate?.(settle(typed)),
      });
      return settle(await answer(prompt));
    },
    secret: async (message) => (await answer(clack.password({ ...common(message) }))) ?? "",
    confirm: (message, initialValue) => answer(clack.confirm({ ...common(message), initialValue })),
    one: (message, choices, initialValue) =>
      answer(clack.select({ ...common(message), options: asOptions(choices), initialValue })),
    many: (message, choices, initialValues) =>
      answer(
        clack.multiselect({
          ...common(message),
          options: asOptions(choices),
          initialValues,
          required: false,
        }),
      ),
    search: (message, choices, initialValues) =>
      answer(
        clack.autocompleteMultiselect({
          ...common(message),
          options: asOptions(choices),
          initialValues,
        }),
      ),
  };
}
