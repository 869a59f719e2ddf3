import { Tesseract } from "../../../native/tesseract";
import { Failure } from "../../base/failure";
import { openEmbedded } from "./embedded";
import type { Ink } from "./ink";
import { dataFolder, ENGLISH } from "./languages";
import { blankColumns, stripOf } from "./strip";

/** What the system's Tesseract and the embedded one have in common. */
export interface Backend {
  version(): string;
  loadModel(folder: string, language: string): boolean | Promise<boolean>;
  set(name: string, value: string): void;
  read(pixels: Uint8Array, width: number, height: number): string;
  close(): void;
}

export interface EngineFacts {
  embedded: boolean;
  version: string;
  /** Absent for the embedded English data. */
  folder?: string;
}

/** A word and the columns of its line's ink that it spans. */
export interface InkWord {
  text: string;
  confidence: number;
  left: number;
  right: number;
}

const SETTINGS = {
  // The image is one line, to be used as it is.
  tessedit_pageseg_mode: "13",
  tessedit_do_invert: "0",
  user_defined_dpi: "300",
  debug_file: "/dev/null",
};
const WORD_ROW = "5";

/** Reads lines of ink in one language. */
export class Recognizer {
  private constructor(
    private readonly backend: Backend,
    readonly language: string,
    readonly facts: EngineFacts,
  ) {}

  static async open(language: string): Promise<Recognizer> {
    const installed = dataFolder(language);
    const system = installed && process.env.UMBRIEL_MCP_OCR !== "embedded" ? Tesseract.open() : undefined;
    const backend: Backend = system ?? (await openEmbedded());
    const folder = system || language !== ENGLISH ? installed : undefined;
    if (!(await backend.loadModel(folder ?? "", language))) {
      backend.close();
      throw new Failure(`Tesseract cannot load its data for ${language} from ${folder}. Install that data again.`);
    }
    for (const [name, value] of Object.entries(SETTINGS)) backend.set(name, value);
    return new Recognizer(backend, language, { embedded: !system, version: backend.version(), folder });
  }

  read(ink: Ink): InkWord[] {
    const strip = stripOf(ink);
    const rows = this.backend.read(strip.pixels, strip.width, strip.height).split("\n");
    const words = rows.flatMap((row) => {
      const [level, , , , , , left, , , , confidence, text = ""] = row.split("\t");
      if (level !== WORD_ROW || text.trim() === "") return [];
      return { text: text.trim(), confidence: Math.round(Number(confidence)), left: strip.source(Number(left)) };
    });
    return fitToInk(words, ink);
  }

  close(): void {
    this.backend.close();
  }
}

/**
 * Tesseract's boxes can start a letter late, and often run on to the end of the line. So a word starts after the
 * clearest gap near its reported start, and ends with the last ink before the next word.
 */
function fitToInk(words: Omit<InkWord, "right">[], ink: Ink): InkWord[] {
  const blank = blankColumns(ink);
  const space = ink.height / 2;
  const fitted = words.map((word) => ({ ...word, right: ink.width }));
  let previous: InkWord | undefined;
  for (const word of fitted.toSorted((a, b) => a.left - b.left)) {
    const earliest = previous ? previous.left + 1 : 0;
    const reported = Math.max(earliest, Math.min(ink.width - 1, Math.floor(word.left)));
    let best = 0;
    word.left = reported;
    for (let x = Math.max(earliest, reported - ink.height); x <= reported + space; x++) {
      let gap = 0;
      while (blank[x] === 0 && gap < space && blank[x - gap - 1] !== 0) gap++;
      const worth = gap - Math.abs(x - reported) / 3;
      if (worth > best) [best, word.left] = [worth, x];
    }
    word.right = Math.max(ink.width, word.left + 1);
    if (previous) {
      previous.right = word.left;
      while (previous.right > previous.left + 1 && blank[previous.right - 1]) previous.right--;
    }
    previous = word;
  }
  return fitted;
}
