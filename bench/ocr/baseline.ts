import { isOn } from "../../test/support/screens/made";

export const BASELINE = "tesseract --psm 11";

/** Tesseract alone, on one thread: its time, and its words with their boxes. */
export async function runBaseline(path) {
  const start = performance.now();
  const table = await Bun.$`tesseract ${path} - --psm 11 tsv`
    .env({ ...process.env, OMP_THREAD_LIMIT: "1" })
    .quiet()
    .text();
  const ms = performance.now() - start;
  const words = table
    .split("\n")
    .map((row) => row.split("\t"))
    .filter(([level]) => level === "5")
    .map((cells) => ({ text: cells[11], box: cells.slice(6, 10).map(Number) }));
  return { ms, words };
}

/** Like our own search, it may match part of what was read, and is then given the middle of that part. */
export function missedByBaseline(read, words) {
  return words.filter(
    (word) =>
      !read.some(({ text, box: [x, y, width, height] }) => {
        const start = text.toLowerCase().indexOf(word.text.toLowerCase());
        const along = (start + word.text.length / 2) / text.length;
        return start >= 0 && isOn(word, { x: x + along * width, y: y + height / 2 });
      }),
  );
}
