import { join } from "node:path";
import english from "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz" with { type: "file" };
import start from "tesseract.js-core/tesseract-core-simd-lstm.js";
import wasm from "tesseract.js-core/tesseract-core-simd-lstm.wasm" with { type: "file" };
import type { Backend } from "./recognizer";

/** Tesseract in WebAssembly, from the tesseract.js project. With no folder it uses the embedded English data. */
export async function openEmbedded(): Promise<Backend> {
  const silence = (): void => {};
  const core = await start({ wasmBinary: await Bun.file(wasm).bytes(), print: silence, printErr: silence });
  const api = new core.TessBaseAPI();
  return {
    version: () => api.Version(),
    async loadModel(folder, language) {
      for (const name of language.split("+")) {
        const file = `${name}.traineddata`;
        const data = await Bun.file(folder ? join(folder, file) : english).bytes();
        core.FS.writeFile(`/${file}`, folder ? data : Bun.gunzipSync(data));
      }
      return api.Init("/", language, core.OEM_LSTM_ONLY) === 0;
    },
    set: (name, value) => api.SetVariable(name, value),
    read(pixels, width, height) {
      core.FS.writeFile("/input", Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]));
      return api.SetImageFile() === 0 ? api.GetTSVText(0) : "";
    },
    close: () => api.End(),
  };
}
