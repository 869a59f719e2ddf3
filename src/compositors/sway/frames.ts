// A frame is "i3-ipc", the payload's length, its type, then the payload. Numbers are in the machine's byte order.

const MAGIC = "i3-ipc";
const HEADER_BYTES = 14;
const EVENT_BIT = 0x8000_0000;
const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

export interface Frame {
  isEvent: boolean;
  payload: string;
}

export function encodeFrame(type: number, payload: string): Buffer {
  const length = Buffer.byteLength(payload);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + length);
  frame.write(MAGIC);
  frame.writeUInt32LE(length, 6);
  frame.writeUInt32LE(type, 10);
  frame.write(payload, HEADER_BYTES);
  return frame;
}

export class FrameReader {
  private chunks: Buffer[] = [];
  private held = 0;
  private needed = HEADER_BYTES;

  /** The frames that `chunk` completes, or undefined when the stream is not made of frames. */
  read(chunk: Buffer): Frame[] | undefined {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held < this.needed) return [];
    let bytes = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    const frames: Frame[] = [];
    for (this.needed = HEADER_BYTES; bytes.length >= HEADER_BYTES; this.needed = HEADER_BYTES) {
      const length = bytes.readUInt32LE(6);
      if (bytes.toString("latin1", 0, MAGIC.length) !== MAGIC || length > MAX_PAYLOAD_BYTES) return undefined;
      this.needed += length;
      if (bytes.length < this.needed) break;
      const payload = bytes.toString("utf8", HEADER_BYTES, this.needed);
      frames.push({ isEvent: bytes.readUInt32LE(10) >= EVENT_BIT, payload });
      bytes = bytes.subarray(this.needed);
    }
    this.chunks = bytes.length > 0 ? [bytes] : [];
    this.held = bytes.length;
    return frames;
  }
}
