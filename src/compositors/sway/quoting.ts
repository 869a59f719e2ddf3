import { Failure, quoted } from "../../base/failure";

/**
 * `text` as one argument of a sway command. sway splits commands at line breaks even inside quotes, and keeps the
 * backslash of an escape, so some texts have no spelling.
 */
export function swayWord(text: string): string {
  const quote = text.includes('"') ? "'" : '"';
  if (text === "" || text.includes(quote) || /[\\\p{Cc}]/u.test(text)) {
    throw new Failure(
      `sway cannot be given ${quoted(text)}: a word must not be empty or hold a backslash, a control character or ` +
        "both kinds of quote. Nothing was done.",
    );
  }
  return quote + text.replaceAll("$", () => "$$") + quote;
}

/** An `exec` of exactly this shell command. In octal, sway finds no separator, quote or variable in it. */
export function execCommand(command: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const escaped = Buffer.from(command)
    .toString("latin1")
    .replace(/[^\w ./=]/g, octal);
  return `exec eval "$(printf ' ${escaped}')"`;
}

/** Criteria that select one window, or none once it has closed. */
export function only({ id }: { id: string | number }): string {
  return `[con_id=${Number(id)}]`;
}
