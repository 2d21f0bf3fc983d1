import type { Language, LanguageId } from "./language.ts";
import { python } from "./python/index.ts";
import { typescript } from "./typescript/index.ts";

const BY_ID: Record<LanguageId, Language> = { typescript, python };

/** The first is the default. */
export const LANGUAGES = Object.values(BY_ID);

export const languageOf = (id: LanguageId) => BY_ID[id];
