/** Decodes an image with ffmpeg, which shares no code with the product. */
export function decode(bytes) {
  const { stdout } = Bun.spawnSync(
    ["ffmpeg", "-v", "error", "-i", "-", "-f", "image2pipe", "-c:v", "ppm", "-pix_fmt", "rgb24", "-"],
    { stdin: bytes },
  );
  const [header, width, height] = /^P6\s(\d+) (\d+)\s255\s/.exec(stdout.toString("latin1", 0, 30));
  const rgb = (x, y) => [
    ...stdout.subarray(header.length + 3 * (Math.floor(y) * Number(width) + Math.floor(x))).subarray(0, 3),
  ];
  const names = ["black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"];
  const colour = (x, y) => names[rgb(x, y).reduce((bits, value) => bits * 2 + (value > 127 ? 1 : 0), 0)];
  return { width: Number(width), height: Number(height), rgb, colour };
}

/** A screenshot, with `at(x, y)` naming the colour at a screen point by the mapping that the result states. */
export async function screenshot(client, input = {}) {
  const { text, image, isError } = await client.call("screenshot", input);
  if (isError) throw new Error(text);
  const [left, across, top, down] = /\((\S+) \+ x \* (\S+), (\S+) \+ y \* (\S+)\)/.exec(text).slice(1).map(Number);
  const decoded = decode(image);
  return { ...decoded, text, bytes: image.length, at: (x, y) => decoded.colour((x - left) / across, (y - top) / down) };
}

export const QUARTERS = ["red", "green", "blue", "white"];

/** The colours `inset` units inside each corner of a window. */
export function corners(shot, { x, y, w, h }, inset = 20) {
  return [y + inset, y + h - inset].flatMap((row) => [x + inset, x + w - inset].map((column) => shot.at(column, row)));
}
