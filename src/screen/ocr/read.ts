import { type Box, bounds, centre, contains } from "../../base/geometry";
import { type Picture, toScreen } from "../picture";
import type { InkWord } from "./fit";
import { dataFolder, ENGLISH } from "./languages";
import { findLines } from "./layout";
import { inWorker, WORKERS } from "./pool";
import { inRows, type TextLine, textOf } from "./text";
import type { FoundLine } from "./worker";

export interface ReadOptions {
  language?: string;
  /** Screen boxes whose text is not wanted. Lines wholly inside them are not read at all. */
  skip?: readonly Box[];
  signal?: AbortSignal;
}

const LINES_KEPT = 4096;

/** By language and look, least recently used first. A line that is being read is here already. */
const readings = new Map<string, Promise<InkWord[]>>();

/** The text of a picture, top to bottom and then left to right. Only lines not seen before are recognised. */
export async function readText(picture: Picture, options: ReadOptions = {}): Promise<TextLine[]> {
  const { language = ENGLISH, skip = [], signal } = options;
  if (language !== ENGLISH) dataFolder(language);
  const isWanted = (box: Box): boolean => {
    const middle = centre(box);
    return !skip.some((skipped) => contains(skipped, middle));
  };
  const waiting = (await findLines(picture, signal))
    .filter((line) => skip.length === 0 || squaresAlong(screenBox(picture, line)).some(isWanted))
    // The longest are taken first, so that the workers finish together.
    .sort((a, b) => a.ink.width / a.ink.height - b.ink.width / b.ink.height);
  const lines: TextLine[] = [];
  async function work(): Promise<void> {
    for (let line = waiting.pop(); line; line = waiting.pop()) {
      signal?.throwIfAborted();
      const words = (await recognize(line, language))
        .map(({ text, confidence, left, right }) => ({ text, confidence, box: screenBox(picture, line, left, right) }))
        .filter((word) => isWanted(word.box));
      if (words.length === 0) continue;
      lines.push({ text: textOf(words), box: bounds(words.map((word) => word.box)), words });
    }
  }
  await Promise.all(Array.from({ length: WORKERS }, work));
  return inRows(lines).flat();
}

function recognize({ ink, key }: FoundLine, language: string): Promise<InkWord[]> {
  const name = `${language}:${key}`;
  const reading =
    readings.get(name) ??
    inWorker("read", { ink, language }).catch((error) => {
      readings.delete(name);
      throw error;
    });
  readings.delete(name);
  readings.set(name, reading);
  if (readings.size > LINES_KEPT) readings.delete(readings.keys().next().value ?? name);
  return reading;
}

/** Where some columns of a line are on the screen. */
function screenBox(picture: Picture, line: FoundLine, left = 0, right = line.ink.width): Box {
  const start = toScreen(picture, { x: line.left + left, y: line.top });
  const end = toScreen(picture, { x: line.left + right, y: line.bottom });
  return { ...start, width: end.x - start.x, height: end.y - start.y };
}

function squaresAlong(box: Box): Box[] {
  const count = Math.ceil(box.width / box.height);
  const width = box.width / count;
  return Array.from({ length: count }, (_, index) => ({ ...box, x: box.x + index * width, width }));
}
