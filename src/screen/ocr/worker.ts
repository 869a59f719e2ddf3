import { messageOf } from "../../base/failure";
import type { Bitmap, Rect } from "./bitmap";
import type { InkWord } from "./fit";
import { type Ink, inkOf } from "./ink";
import { groupIntoLines } from "./lines";
import { type EngineFacts, Recognizer } from "./recognizer";
import { findShapes } from "./shapes";

declare const self: Worker;

/** A line that was found but not yet read. Lines that look the same have the same key, wherever they are. */
export interface FoundLine extends Rect {
  ink: Ink;
  key: string;
}

let recognizer: Recognizer | undefined;

function closeRecognizer(): void {
  recognizer?.close();
  recognizer = undefined;
}

async function recognizerFor(language: string): Promise<Recognizer> {
  if (recognizer?.language !== language) closeRecognizer();
  recognizer ??= await Recognizer.open(language);
  return recognizer;
}

const jobs = {
  find(bitmap: Bitmap): FoundLine[] {
    const lines = groupIntoLines(findShapes(bitmap), bitmap.height).map((line) => {
      const ink = inkOf(line, bitmap);
      const { left, top, right, bottom } = line;
      return { left, top, right, bottom, ink, key: `${ink.width}:${Bun.hash(ink.values)}` };
    });
    // Frees the pixels now, since a waiting worker collects no garbage.
    bitmap.pixels.buffer.transfer(0);
    return lines;
  },
  async read({ ink, language }: { ink: Ink; language: string }): Promise<InkWord[]> {
    return (await recognizerFor(language)).read(ink);
  },
  async describe(language: string): Promise<EngineFacts> {
    return (await recognizerFor(language)).facts;
  },
  /** Ending the thread would not free what the native library holds. */
  close(_: undefined): void {
    closeRecognizer();
  },
};

export type Jobs = typeof jobs;
export type Outcome<Value> = { value: Value } | { error: string };

self.onmessage = async ({ data }: MessageEvent<{ job: keyof Jobs; input: never }>): Promise<void> => {
  try {
    self.postMessage({ value: await jobs[data.job](data.input) });
  } catch (error) {
    self.postMessage({ error: messageOf(error) });
  }
};
