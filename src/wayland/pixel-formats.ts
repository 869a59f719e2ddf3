import { Failure } from "../base/failure";

/** Where a pixel's colours lie in its little-endian word: the shift of each one's top 8 bits. */
export interface PixelFormat {
  bytes: 3 | 4;
  red: number;
  green: number;
  blue: number;
}

const BGRX: PixelFormat = { bytes: 4, red: 16, green: 8, blue: 0 };
const RGBX: PixelFormat = { bytes: 4, red: 0, green: 8, blue: 16 };

/** By DRM four-character code, best first. Alpha is premultiplied, so ignoring it shows the picture on black. */
const FORMATS = new Map<string, PixelFormat>(
  (
    [
      ["XR24 AR24", BGRX],
      ["XB24 AB24", RGBX],
      ["RX24 RA24", { bytes: 4, red: 24, green: 16, blue: 8 }],
      ["BX24 BA24", { bytes: 4, red: 8, green: 16, blue: 24 }],
      ["XR30 AR30", { bytes: 4, red: 22, green: 12, blue: 2 }],
      ["XB30 AB30", { bytes: 4, red: 2, green: 12, blue: 22 }],
      ["RG24", { ...BGRX, bytes: 3 }],
      ["BG24", { ...RGBX, bytes: 3 }],
    ] as const
  ).flatMap(([names, format]) => names.split(" ").map((name) => [name, format])),
);

function nameOf(code: number): string {
  // wl_shm numbers its first two formats, and uses the DRM code for the rest.
  return ["AR24", "XR24"][code] ?? Buffer.from(Uint32Array.of(code).buffer).toString("latin1");
}

/** The best of the `wl_shm` formats that a compositor offers. */
export function chooseFormat(offered: readonly number[]): { code: number; format: PixelFormat } {
  for (const [name, format] of FORMATS) {
    const code = offered.find((each) => nameOf(each) === name);
    if (code !== undefined) return { code, format };
  }
  const names = offered.map((code) => JSON.stringify(nameOf(code))).join(", ") || "none in shared memory";
  throw new Failure(
    `Nothing was captured: the compositor offers only pixel formats that are not supported (${names}).`,
  );
}
