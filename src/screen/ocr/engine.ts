import { installAdvice } from "../../base/distribution";
import { ENGLISH } from "./languages";
import { inWorker } from "./pool";

/** Starts the engine that would read English, and names it and its data. */
export async function describeEngine(): Promise<string> {
  const { embedded, version, folder } = await inWorker("describe", ENGLISH);
  if (!embedded) return `libtesseract ${version} with English data from ${folder}`;
  const packages = { arch: "tesseract tesseract-data-eng", debian: "tesseract-ocr", fedora: "tesseract" };
  return `embedded Tesseract ${version} and English data; the system's is faster: ${installAdvice(packages)}`;
}
