import { mapStrings } from "../util/json.ts";
import { MASK, maskerOf } from "./redact.ts";

/** A secret such as `test` or `42`. Masking it inside a sentence would garble ordinary text. */
const ORDINARY_WORD = /^(?:[A-Za-z]{1,7}|\d{1,7})$/;
const PROTOCOL_KEYS = ["type", "name", "role", "method", "required"];

type Mask = (text: string) => string;

/** Collects the secrets of one run, and masks them. */
export class Redactor {
  readonly #secrets = new Set<string>();
  readonly #publicTexts: string[] = [];
  #masks: { all: Mask; distinctive: Mask } | undefined;

  add(secrets: string[]): void {
    for (const secret of secrets) this.#secrets.add(secret);
    this.#masks = undefined;
  }

  /** For what `mask` must leave readable even if it equals a secret, such as a server's name. */
  allow(texts: string[]): void {
    this.#publicTexts.push(...texts);
    this.#masks = undefined;
  }

  /** For any text. It spares a secret that is also an ordinary word. */
  readonly mask: Mask = (text) => this.#compiled().distinctive(text);

  /** For errors and logs, where even such a word may be the secret. */
  readonly maskAll: Mask = (text) => this.#compiled().all(text);

  /** For a server's messages. There an ordinary word counts if it is a whole value. */
  maskData<Data>(data: Data): Data {
    if (this.#secrets.size === 0) return data;
    return mapStrings(data, (text, key) => {
      if (PROTOCOL_KEYS.includes(key) && ORDINARY_WORD.test(text)) return text;
      return this.#secrets.has(text) ? MASK : this.mask(text);
    });
  }

  #compiled() {
    const isDistinctive = (secret: string) =>
      !ORDINARY_WORD.test(secret) && !this.#publicTexts.some((text) => text.includes(secret));
    this.#masks ??= {
      all: maskerOf([...this.#secrets]),
      distinctive: maskerOf([...this.#secrets].filter(isDistinctive)),
    };
    return this.#masks;
  }
}
