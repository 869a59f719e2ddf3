declare module "*.wasm" {
  const path: string;
  export default path;
}

declare module "*.traineddata.gz" {
  const path: string;
  export default path;
}

declare module "tesseract.js-core/tesseract-core-simd-lstm.js" {
  interface Api {
    Version(): string;
    Init(folder: string, language: string, engineMode: number): number;
    SetVariable(name: string, value: string): boolean;
    /** Reads the file /input. */
    SetImageFile(): number;
    GetTSVText(page: number): string;
    End(): void;
  }

  interface Core {
    OEM_LSTM_ONLY: number;
    TessBaseAPI: new () => Api;
    FS: { writeFile(path: string, data: Uint8Array): void };
  }

  type Print = (line: string) => void;

  export default function start(options: { wasmBinary: Uint8Array; print: Print; printErr: Print }): Promise<Core>;
}
