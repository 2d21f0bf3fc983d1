// Where a document and the files that it refers to may be read from.

import { isUtf8 } from "node:buffer";
import { createReadStream, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf, systemCodeOf } from "../../../util/errors.ts";
import { certificateAdvice, fetchFailureOf, httpFetch } from "../../../util/fetch.ts";
import { isWithin, resolveTyped } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import { UnusableError } from "./limits.ts";

const MAX_MEGABYTES = 64;
const DOWNLOAD_SECONDS = 60;
const MAX_REDIRECTS = 5;

export function locate(typed: string, host: Host): URL {
  const text = typed.trim();
  return /^(https?|file):\/\//i.test(text) && URL.canParse(text)
    ? new URL(text)
    : pathToFileURL(resolveTyped(text, host));
}

/** Without a URL's password and query, which may be secrets. */
export function shownLocation(url: URL): string {
  return url.protocol === "file:" ? fileURLToPath(url) : url.origin + url.pathname;
}

/** Reads one document's files, which share a size limit. */
export class Reader {
  /** The main file, after any redirect. */
  root: URL;
  readonly #given: URL;
  readonly #signal: AbortSignal;
  #bytesLeft = MAX_MEGABYTES * 2 ** 20;

  constructor(root: URL, signal: AbortSignal) {
    this.root = root;
    this.#given = root;
    this.#signal = signal;
  }

  async read(url: URL): Promise<string> {
    const isRoot = url === this.#given;
    try {
      if (!isRoot) this.#confine(url);
      const chunks: Uint8Array[] = [];
      const stream = url.protocol === "file:" ? this.#open(url) : await this.#download(url, isRoot);
      for await (const chunk of stream) {
        this.#checkSize(chunk.length);
        this.#bytesLeft -= chunk.length;
        chunks.push(chunk);
      }
      const bytes = chunks.length === 1 ? (chunks[0] as Uint8Array) : Buffer.concat(chunks);
      // UTF-16 without a byte-order mark is valid UTF-8, but full of zeros.
      if (!isUtf8(bytes) || bytes.subarray(0, 100).includes(0))
        throw new UnusableError("is not UTF-8 text");
      return new TextDecoder().decode(bytes);
    } catch (error) {
      this.#signal.throwIfAborted();
      if (error instanceof UnusableError) throw error;
      if (systemCodeOf(error) === "ENOENT") throw new UnusableError("does not exist");
      const cause = messageOf((error as Error).cause ?? error);
      // The caller ends the sentence.
      const advice = certificateAdvice(fetchFailureOf(error))?.replace(/\.$/, "");
      throw new UnusableError(`could not be read: ${[cause, advice].filter(Boolean).join(". ")}`);
    }
  }

  #confine(url: URL): void {
    if (url.protocol !== this.root.protocol || url.host !== this.root.host) {
      throw new UnusableError("is on another origin than the document, and was not read");
    }
    if (url.protocol !== "file:") return;
    const [folder, file] = [dirname(fileURLToPath(this.root)), fileURLToPath(url)];
    if (!isWithin(file, folder) || !isWithin(realpathSync(file), realpathSync(folder))) {
      throw new UnusableError("is outside the document's folder, and was not read");
    }
  }

  #checkSize(bytes: number): void {
    if (bytes > this.#bytesLeft) {
      throw new UnusableError(`takes the document past the limit of ${MAX_MEGABYTES} MB`);
    }
  }

  #open(url: URL): AsyncIterable<Uint8Array> | Uint8Array[] {
    const stats = statSync(url);
    if (stats.isDirectory()) throw new UnusableError("is a folder, not a file");
    this.#checkSize(stats.size);
    // A pipe has no size until it is read.
    return stats.isFile() ? [readFileSync(url)] : createReadStream(url, { signal: this.#signal });
  }

  async #download(first: URL, isRoot: boolean): Promise<AsyncIterable<Uint8Array> | []> {
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(DOWNLOAD_SECONDS * 1000)]);
    const { origin, username, password } = this.#given;
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
    let url = first;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      url = new URL(url.origin + url.pathname + url.search);
      const headers = new Headers({ Accept: "application/json, application/yaml, */*;q=0.8" });
      if (username && url.origin === origin) headers.set("Authorization", `Basic ${login}`);
      const response = await httpFetch(url, { headers, signal, redirect: "manual" });
      if (response.ok) {
        if (isRoot) this.root = url;
        return response.body ?? [];
      }
      await response.body?.cancel();
      const location = response.status < 400 && response.headers.get("location");
      if (!location) throw new UnusableError(`was answered with status ${response.status}`);
      url = new URL(location, url);
      if (!isRoot) this.#confine(url);
    }
    throw new UnusableError(`redirects more than ${MAX_REDIRECTS} times`);
  }
}
