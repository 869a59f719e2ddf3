import { Semaphore } from "../../base/semaphore";
import type { Picture } from "../picture";
import { inWorker } from "./pool";
import type { FoundLine } from "./worker";

// Where the lines of a picture are. Only the rows that differ from the last picture of that area are searched.

interface Layout {
  bandHashes: (number | bigint)[];
  lines: FoundLine[];
}

interface Rows {
  top: number;
  bottom: number;
}

const BAND = 16;
/** Rows searched beyond a change, so that the buttons and bars around its text are seen whole. */
const CONTEXT = 48;
const AREAS_KEPT = 8;

const layouts = new Map<string, Layout>();
// Calls that arrive together see much the same screen, so each builds on the one before.
const turns = new Semaphore();

export function findLines(picture: Picture, signal?: AbortSignal): Promise<FoundLine[]> {
  return turns.run(async () => {
    signal?.throwIfAborted();
    const { pixels, width, height, covers } = picture;
    const area = [width, height, covers.x, covers.y].join();
    const before = layouts.get(area) ?? { bandHashes: [], lines: [] };
    const bandBytes = BAND * width * 4;
    const bandHashes = Array.from({ length: Math.ceil(height / BAND) }, (_, band) =>
      Bun.hash.xxHash3(pixels.subarray(band * bandBytes, (band + 1) * bandBytes)),
    );
    let { lines } = before;
    for (const rows of changedRows(before.bandHashes, bandHashes)) lines = await searchAgain(picture, rows, lines);
    layouts.delete(area);
    layouts.set(area, { bandHashes, lines });
    for (const oldest of layouts.keys()) if (layouts.size > AREAS_KEPT) layouts.delete(oldest);
    return lines;
  });
}

function changedRows(before: Layout["bandHashes"], after: Layout["bandHashes"]): Rows[] {
  const changes: Rows[] = [];
  after.forEach((hash, band) => {
    if (hash === before[band]) return;
    const last = changes.at(-1);
    if (last && band * BAND - last.bottom <= 2 * CONTEXT) last.bottom = (band + 1) * BAND;
    else changes.push({ top: band * BAND, bottom: (band + 1) * BAND });
  });
  return changes;
}

/** `lines`, with those in or next to the changed rows replaced by what is there now. */
async function searchAgain(picture: Picture, changed: Rows, lines: FoundLine[]): Promise<FoundLine[]> {
  const isAffected = (line: Rows): boolean =>
    line.bottom > changed.top - BAND / 2 && line.top < changed.bottom + BAND / 2;
  const withContext = (parts: Rows[], context: number): Rows => ({
    top: Math.max(0, parts.reduce((top, part) => Math.min(top, part.top), changed.top) - context),
    bottom: Math.min(picture.height, parts.reduce((end, part) => Math.max(end, part.bottom), changed.bottom) + context),
  });
  const searched = withContext(lines.filter(isAffected), CONTEXT);
  let found = (await search(picture, searched)).filter(isAffected);
  const needed = withContext(found, BAND);
  if (needed.top < searched.top || needed.bottom > searched.bottom) {
    // Something tall was cut off.
    found = (await search(picture, { top: 0, bottom: picture.height })).filter(isAffected);
  }
  return [...lines.filter((line) => !isAffected(line)), ...found];
}

async function search(picture: Picture, { top, bottom }: Rows): Promise<FoundLine[]> {
  const { width } = picture;
  const { buffer } = new Uint8Array(picture.pixels.subarray(top * width * 4, bottom * width * 4));
  const lines = await inWorker("find", { pixels: new Int32Array(buffer), width, height: bottom - top }, [buffer]);
  return lines.map((line) => ({ ...line, top: line.top + top, bottom: line.bottom + top }));
}
