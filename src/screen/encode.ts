import type { Size } from "../base/geometry";
import { createPicture, HEADER_ROOM, type Picture } from "./picture";

const BMP_HEADER_BYTES = 54;
const JPEG_QUALITY = 80;
/** A result over 1,048,576 characters is refused by some clients, and base64 adds a third. */
const JPEG_BYTE_LIMIT = 720_000;
const LOWEST_QUALITY = 35;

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
export async function encodeJpeg(picture: Picture, size: Size, quality = JPEG_QUALITY): Promise<string> {
  const image = asImage(picture);
  if (size.width !== picture.width || size.height !== picture.height)
    image.resize(size.width, size.height, { filter: "box" });
  const bytes = await image.jpeg({ quality }).bytes();
  const tooLarge = bytes.length > JPEG_BYTE_LIMIT && quality > LOWEST_QUALITY;
  return tooLarge ? encodeJpeg(picture, size, quality - 25) : bytes.toBase64();
}

export function encodePng(picture: Picture): Promise<Uint8Array> {
  return asImage(picture).png({ compressionLevel: 1 }).bytes();
}
