import { Failure } from "../../base/failure";
import { shellCommand } from "../../base/program";

const PIECE = /([ \t\n\r]+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^ \t\n\r'"\\]+)|./gs;

/** Splits as Umbriel does: quotes and backslashes group as in a shell, but `$`, `;`, `#` and `*` are plain text. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let inWord = false;
  for (const [, space, single, double, escaped, plain] of text.matchAll(PIECE)) {
    if (!space) {
      const piece = single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain;
      if (piece === undefined) throw new Failure("The action has an unclosed quote, or ends in a backslash.");
      words.push(inWord ? words.pop() + piece : piece);
    }
    inWord = !space;
  }
  return words;
}

export function joinWords(words: readonly string[]): string {
  return words.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : shellCommand([word]))).join(" ");
}
