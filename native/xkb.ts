import { lazyLibrary } from "./library";

const CASE_INSENSITIVE = 1;

export const libxkbcommon = lazyLibrary(
  "libxkbcommon.so.0",
  { arch: "libxkbcommon", debian: "libxkbcommon0", fedora: "libxkbcommon" },
  {
    xkb_keysym_from_name: { args: ["ptr", "i32"], returns: "u32" },
    xkb_keysym_get_name: { args: ["u32", "ptr", "u64"], returns: "i32" },
    xkb_keysym_to_utf32: { args: ["u32"], returns: "u32" },
  },
);

/** An XKB key name in its proper spelling, with the character that it stands for, if any. */
export function lookUpKeysym(name: string): { name: string; character?: string } | undefined {
  if (!/^\w{1,63}$/.test(name)) return undefined;
  const xkb = libxkbcommon();
  const text = Buffer.from(`${name}\0`);
  const keysym = xkb.xkb_keysym_from_name(text, 0) || xkb.xkb_keysym_from_name(text, CASE_INSENSITIVE);
  const spelling = Buffer.alloc(64);
  const length = keysym && xkb.xkb_keysym_get_name(keysym, spelling, spelling.length);
  if (length <= 0) return undefined;
  const codePoint = xkb.xkb_keysym_to_utf32(keysym);
  const character = codePoint > 0 && codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : undefined;
  return { name: spelling.toString("latin1", 0, length), character };
}
