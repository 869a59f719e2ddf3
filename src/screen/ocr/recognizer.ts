import { Tesseract } from "../../../native/tesseract";
import { Failure } from "../../base/failure";
import { openEmbedded } from "./embedded";
import { fitToInk, type InkWord } from "./fit";
import type { Ink } from "./ink";
import { dataFolder, ENGLISH } from "./languages";
import { stripOf } from "./strip";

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
    // Photographs are full of specks.
    if (!ink.isPlain && ink.width < 2 * ink.height) return [];
    const strip = stripOf(ink);
    const rows = this.backend.read(strip.pixels, strip.width, strip.height).split("\n");
    const words = rows.flatMap((row) => {
      const [level, , , , , , left, , width, , confidence, text = ""] = row.split("\t");
      if (level !== WORD_ROW || text.trim() === "") return [];
      const [start, end] = [strip.source(Number(left)), strip.source(Number(left) + Number(width))];
      return { text: text.trim(), confidence: Math.round(Number(confidence)), left: start, right: end };
    });
    return isText(words, ink) ? fitToInk(words, ink) : [];
  }

  close(): void {
    this.backend.close();
  }
}

/** Icons and patterns come back as a few doubtful characters. */
function isText(words: InkWord[], { isPlain }: Ink): boolean {
  const letters = words.reduce((count, { text }) => count + text.replace(/[^\p{L}\p{N}]/gu, "").length, 0);
  const needed = isPlain ? ([90, 70, 55][letters] ?? 0) : 75;
  return words.some(({ confidence }) => confidence >= needed);
}
