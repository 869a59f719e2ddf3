import { CString, dlopen, type Library, type Pointer } from "bun:ffi";

const SYMBOLS = {
  TessVersion: { returns: "cstring" },
  TessBaseAPICreate: { returns: "ptr" },
  TessBaseAPIDelete: { args: ["ptr"] },
  TessBaseAPIInit2: { args: ["ptr", "ptr", "ptr", "i32"], returns: "i32" },
  TessBaseAPISetVariable: { args: ["ptr", "ptr", "ptr"], returns: "i32" },
  TessBaseAPISetImage: { args: ["ptr", "ptr", "i32", "i32", "i32", "i32"] },
  TessBaseAPIGetTsvText: { args: ["ptr", "i32"], returns: "ptr" },
  TessDeleteText: { args: ["ptr"] },
} as const;

/** Builds made with CMake, such as Fedora's, put the minor version in the library's name. */
const NAMES = ["5", "5.9", "5.8", "5.7", "5.6", "5.5", "5.4"].map((version) => `libtesseract.so.${version}`);
const LSTM_ONLY = 1;
/** Tesseract keeps coordinates in 16 bits. */
const LARGEST_SIDE = 32_000;

type Symbols = Library<typeof SYMBOLS>["symbols"];

let loaded: Symbols | undefined;

function cString(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}

function load(name: string): Symbols | undefined {
  let symbols: Symbols | undefined;
  try {
    ({ symbols } = dlopen(name, SYMBOLS));
    // Keeps this thread's work on this thread, as OMP_THREAD_LIMIT=1 would, without touching the environment.
    dlopen(name, { omp_set_max_active_levels: { args: ["i32"] } }).symbols.omp_set_max_active_levels(0);
  } catch {
    // Either there is no library of this name, or it was built without OpenMP.
  }
  return symbols;
}

/** One instance of the system's Tesseract, for the thread that opened it. */
export class Tesseract {
  private constructor(
    private readonly symbols: Symbols,
    private handle: Pointer | bigint | null,
  ) {}

  /** `undefined` when libtesseract 5 is not installed. */
  static open(): Tesseract | undefined {
    for (const name of NAMES) loaded ??= load(name);
    return loaded && new Tesseract(loaded, loaded.TessBaseAPICreate());
  }

  version(): string {
    return String(this.symbols.TessVersion());
  }

  loadModel(folder: string, language: string): boolean {
    return this.symbols.TessBaseAPIInit2(this.live(), cString(folder), cString(language), LSTM_ONLY) === 0;
  }

  set(name: string, value: string): void {
    this.symbols.TessBaseAPISetVariable(this.live(), cString(name), cString(value));
  }

  /** Reads an image of one byte a pixel, and returns Tesseract's tab-separated table. */
  read(pixels: Uint8Array, width: number, height: number): string {
    const fits = (side: number): boolean => Number.isInteger(side) && side > 0 && side <= LARGEST_SIDE;
    if (!fits(width) || !fits(height) || pixels.length !== width * height) {
      throw new RangeError(`${pixels.length} bytes are not a ${width}x${height} image that Tesseract can read`);
    }
    this.symbols.TessBaseAPISetImage(this.live(), pixels, width, height, 1, width);
    const table = this.symbols.TessBaseAPIGetTsvText(this.live(), 0);
    if (!table) return "";
    const text = String(new CString(table));
    this.symbols.TessDeleteText(table);
    return text;
  }

  close(): void {
    if (this.handle) this.symbols.TessBaseAPIDelete(this.handle);
    this.handle = null;
  }

  private live(): Pointer | bigint {
    if (!this.handle) throw new Error("Tesseract was used after it was closed");
    return this.handle;
  }
}
