import { existsSync } from "node:fs";
import { join } from "node:path";
import { installAdvice } from "../../base/distribution";
import { Failure, quoted } from "../../base/failure";

export const ENGLISH = "eng";

/** Arch, Debian and Ubuntu, Fedora, and a build from source. */
const FOLDERS = [
  "/usr/share/tessdata",
  "/usr/share/tesseract-ocr/5/tessdata",
  "/usr/share/tesseract/tessdata",
  "/usr/local/share/tessdata",
];
const CODE = /^[a-z]{3}(_[a-z]{3,8}){0,2}$/;
/** Named like languages, but they detect orientation and equations, and cannot read. */
const NOT_LANGUAGES = ["osd", "equ"];
const MOST_AT_ONCE = 4;

/** The folder that holds the data for `language`, such as `deu` or `deu+eng`. Only English can do without. */
export function dataFolder(language: string): string | undefined {
  const codes = language.split("+");
  if (codes.length > MOST_AT_ONCE || codes.some((code) => !CODE.test(code) || NOT_LANGUAGES.includes(code))) {
    throw new Failure(
      `${quoted(language)} is not a Tesseract language. Give a code such as deu or chi_sim, ` +
        `or up to ${MOST_AT_ONCE} joined by +.`,
    );
  }
  const { TESSDATA_PREFIX: chosen } = process.env;
  const folders = chosen ? [chosen, ...FOLDERS] : FOLDERS;
  const holds = (folder: string, code: string): boolean => existsSync(join(folder, `${code}.traineddata`));
  const found = folders.find((folder) => codes.every((code) => holds(folder, code)));
  if (found || language === ENGLISH) return found;
  const missing = codes.find((code) => !folders.some((folder) => holds(folder, code)));
  if (!missing) throw new Failure(`The Tesseract data for ${language} must all be in one folder.`);
  throw new Failure(`Tesseract's data for ${missing} is not installed. To get it: ${dataAdvice(missing)}`);
}

function dataAdvice(code: string): string {
  return installAdvice({
    arch: `tesseract-data-${code}`,
    debian: `tesseract-ocr-${code.replaceAll("_", "-")}`,
    fedora: `tesseract-langpack-${code}`,
  });
}
