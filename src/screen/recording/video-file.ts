import { open } from "node:fs/promises";

export interface VideoFacts {
  seconds: number;
  bytes: number;
  hasAudio: boolean;
}

interface Box {
  type: string;
  /** Of its content. */
  start: number;
  end: number;
}

const HEADER_BYTES = 8;
const LARGEST_INDEX_BYTES = 1 << 20;
/** The box in which a Smooth Streaming fragment gives its start and length, in tenths of a microsecond. */
const TIMING_UUID = "6d1d9b0542d544e680e2141daff757b2";
const TICKS_PER_SECOND = 1e7;
const VIDEO_TRACK = 1;

function boxAt(header: Buffer, offset: number, limit: number): Box | undefined {
  if (header.length < HEADER_BYTES) return undefined;
  const end = offset + header.readUInt32BE(0);
  const start = offset + HEADER_BYTES;
  return end >= start && end <= limit ? { type: header.toString("latin1", 4, 8), start, end } : undefined;
}

function childrenOf(parent: Buffer, type: string): Buffer[] {
  const found: Buffer[] = [];
  const at = (offset: number): Box | undefined => boxAt(parent.subarray(offset), offset, parent.length);
  for (let box = at(0); box; box = at(box.end)) if (box.type === type) found.push(parent.subarray(box.start, box.end));
  return found;
}

/** When each track's part of a fragment ends. */
function trackEnds(fragment: Buffer): [track: number, seconds: number][] {
  return childrenOf(fragment, "traf").flatMap((part) => {
    const [header] = childrenOf(part, "tfhd");
    const timing = childrenOf(part, "uuid").find((box) => box.toString("hex", 0, 16) === TIMING_UUID);
    if (!header || header.length < 8 || !timing || timing.length < 36) return [];
    const ticks = timing.readBigInt64BE(20) + timing.readBigInt64BE(28);
    return [[header.readUInt32BE(4), Number(ticks) / TICKS_PER_SECOND]];
  });
}

/** What a player will find in a fragmented MP4, which may have been cut off anywhere. */
export async function inspectVideo(path: string): Promise<VideoFacts> {
  await using file = await open(path);
  const { size: bytes } = await file.stat();
  const read = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  };
  const at = async (offset: number): Promise<Box | undefined> => boxAt(await read(offset, HEADER_BYTES), offset, bytes);
  const ends = new Map<number, number>();
  let announced: [number, number][] = [];
  for (let box = await at(0); box; box = await at(box.end)) {
    if (box.type === "moof")
      announced = trackEnds(await read(box.start, Math.min(box.end - box.start, LARGEST_INDEX_BYTES)));
    if (box.type === "mdat") for (const [track, seconds] of announced) ends.set(track, seconds);
  }
  return { seconds: ends.get(VIDEO_TRACK) ?? 0, bytes, hasAudio: ends.size > 1 };
}
