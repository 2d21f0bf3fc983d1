// Separates the fields that a settings module declares after LOG_LEVEL from the code around them.

/** The line of LOG_LEVEL, and then every line up to the next that is not indented. */
const OWN_FIELDS = /^([ \t]+LOG_LEVEL:.*)((?:\n+[ \t].*)*)/m;

export const ownFieldsOf = (module: string) => module.match(OWN_FIELDS)?.[2] ?? "";

export const withOwnFields = (module: string, fields: string) =>
  module.replace(OWN_FIELDS, (_, first) => first + fields);
