import type { Size } from "../base/geometry";
import { createPicture, discard, HEADER_ROOM, type Picture } from "./picture";
import { resample } from "./resample";

const BMP_HEADER_BYTES = 54;
const JPEG_QUALITY = 80;
/** A result over 1,048,576 characters is refused by some clients, and base64 adds a third. */
const JPEG_BYTE_LIMIT = 720_000;
const QUALITY_STEP = 25;
const LOWEST_QUALITY = 30;

function asImage(picture: Picture): Bun.Image {
  const { pixels, width, height } = picture;
  if (pixels.byteOffset !== HEADER_ROOM) {
    const copy = createPicture(picture, picture.covers);
    copy.pixels.set(pixels);
    return asImage(copy);
  }
  const file = Buffer.from(pixels.buffer, 0, HEADER_ROOM + pixels.length);
  file.fill(0, 0, HEADER_ROOM).write("BM");
  file.writeUInt32LE(file.length, 2);
  file.writeUInt32LE(HEADER_ROOM, 10);
  file.writeUInt32LE(BMP_HEADER_BYTES - 14, 14);
  file.writeInt32LE(width, 18);
  // A negative height means top-down.
  file.writeInt32LE(-height, 22);
  file.writeUInt16LE(1, 26);
  file.writeUInt16LE(32, 28);
  return new Bun.Image(file);
}

/** Base64. A picture that is too noisy for the byte limit loses quality rather than size, so its mapping holds. */
export async function encodeJpeg(picture: Picture, size: Size): Promise<string> {
  if (size.width !== picture.width || size.height !== picture.height) {
    // Bun would first decode the whole picture into a second copy.
    const small = createPicture(size, picture.covers);
    resample(picture, small, { x: 0, y: 0, ...size });
    return encodeJpeg(small, size).finally(() => discard(small));
  }
  for (let quality = JPEG_QUALITY; ; quality -= QUALITY_STEP) {
    const bytes = await asImage(picture).jpeg({ quality }).bytes();
    if (bytes.length <= JPEG_BYTE_LIMIT || quality <= LOWEST_QUALITY) return bytes.toBase64();
  }
}

export function encodePng(picture: Picture): Promise<Uint8Array> {
  return asImage(picture).png({ compressionLevel: 1 }).bytes();
}
