// Our keyboard is a US one, with real key codes: Chromium acts on a key's position as well as on its symbol, and
// Hyprland finds binds by position. Other characters borrow the third and fourth levels of the printable keys.

export const MODIFIERS = {
  shift: { code: 42, mask: 1 },
  ctrl: { code: 29, mask: 4 },
  alt: { code: 56, mask: 8 },
  super: { code: 125, mask: 64 },
  level3: { code: 84, mask: 128 },
};
export type Modifier = keyof typeof MODIFIERS;

/** A key, by evdev code, and the modifiers to hold around it. */
export interface Stroke {
  code: number;
  modifiers: Modifier[];
}

/** The key between left Shift and Z on ISO keyboards. It takes any symbol that a chord needs and no other key has. */
export const SPARE_KEY = 86;

const ROWS: [firstCode: number, plain: string, shifted: string][] = [
  [2, "1234567890-=", "!@#$%^&*()_+"],
  [16, "qwertyuiop[]", "QWERTYUIOP{}"],
  [30, "asdfghjkl;'`", 'ASDFGHJKL:"~'],
  [43, "\\zxcvbnm,./", "|ZXCVBNM<>?"],
];
const PRINTABLE = ROWS.flatMap(([first, plain, shifted]) =>
  [...plain].map((character, index) => ({ code: first + index, levels: [character, shifted.charAt(index)] })),
);

/** How many characters beyond ASCII one keymap holds. */
export const EXTRA_LIMIT = 2 * PRINTABLE.length;

function run(firstCode: number, names: string): [string, number][] {
  return names.split(" ").map((name, index) => [name, firstCode + index]);
}

export const NAMED_KEYS = new Map<string, number>([
  ...run(1, "Escape"),
  ...run(14, "BackSpace Tab"),
  ...run(28, "Return Control_L"),
  ...run(42, "Shift_L"),
  ...run(54, "Shift_R KP_Multiply Alt_L space Caps_Lock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 Num_Lock Scroll_Lock"),
  ...run(71, "KP_7 KP_8 KP_9 KP_Subtract KP_4 KP_5 KP_6 KP_Add KP_1 KP_2 KP_3 KP_0 KP_Decimal ISO_Level3_Shift"),
  ...run(87, "F11 F12"),
  ...run(96, "KP_Enter Control_R KP_Divide Print Alt_R Linefeed Home Up Prior Left Right End Down Next Insert Delete"),
  ...run(113, "XF86AudioMute XF86AudioLowerVolume XF86AudioRaiseVolume"),
  ...run(119, "Pause"),
  ...run(125, "Super_L Super_R Menu"),
  ...run(158, "XF86Back XF86Forward"),
  ...run(163, "XF86AudioNext XF86AudioPlay XF86AudioPrev XF86AudioStop"),
  ...run(183, "F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24"),
  ...run(224, "XF86MonBrightnessDown XF86MonBrightnessUp"),
]);

/** The modifier that each modifier key sets, the right-hand ones too. */
export const MODIFIER_MASKS = new Map<number, number>([
  ...Object.values(MODIFIERS).map(({ code, mask }): [number, number] => [code, mask]),
  [54, MODIFIERS.shift.mask],
  [97, MODIFIERS.ctrl.mask],
  [100, MODIFIERS.alt.mask],
  [126, MODIFIERS.super.mask],
]);

const ASCII = new Map<string, Stroke>([
  [" ", { code: 57, modifiers: [] }],
  ["\t", { code: 15, modifiers: [] }],
  ["\n", { code: 28, modifiers: [] }],
  ...PRINTABLE.flatMap(({ code, levels }) =>
    levels.map((character, level): [string, Stroke] => [character, { code, modifiers: level ? ["shift"] : [] }]),
  ),
]);

/** What a keymap holds besides the US layout. */
export interface Extras {
  characters: string[];
  /** The keysym on `SPARE_KEY`. */
  spare?: string;
}

export function asciiStroke(character: string): Stroke | undefined {
  return ASCII.get(character);
}

export function strokeFor(character: string, { characters }: Extras): Stroke | undefined {
  const ascii = ASCII.get(character);
  if (ascii) return ascii;
  const slot = characters.indexOf(character);
  const key = PRINTABLE[slot % PRINTABLE.length];
  return key && { code: key.code, modifiers: slot < PRINTABLE.length ? ["level3"] : ["level3", "shift"] };
}

export function keysymOf(character: string): string {
  const codePoint = character.codePointAt(0) ?? 0;
  return `0x${(codePoint < 0x100 ? codePoint : 0x1000000 + codePoint).toString(16)}`;
}

/** A complete keymap with no key code above 255, as X11 needs. */
export function keymapText({ characters, spare }: Extras): string {
  const keys = new Map<number, string>();
  for (const [name, code] of NAMED_KEYS) keys.set(code, name === "Tab" ? "[Tab, ISO_Left_Tab]" : `[${name}]`);
  PRINTABLE.forEach(({ code, levels }, index) => {
    const extra = [characters[index], characters[index + PRINTABLE.length]];
    const symbols = [...levels, ...extra].map((character) => (character ? keysymOf(character) : "NoSymbol"));
    keys.set(code, `type = "FOUR_LEVEL", [${symbols.join(", ")}]`);
  });
  keys.set(SPARE_KEY, `type = "ONE_LEVEL", [${spare ?? "VoidSymbol"}]`);
  const names = { 1: "Shift", 4: "Control", 8: "Mod1", 64: "Mod4", 128: "Mod5" } as Record<number, string>;
  return [
    'xkb_keymap { xkb_keycodes "umbriel-mcp" { minimum = 8; maximum = 255;',
    ...keys.keys().map((code) => `<K${code}> = ${code + 8};`),
    '}; xkb_types { include "complete" }; xkb_compatibility { include "complete" };',
    'xkb_symbols "umbriel-mcp" { name[Group1] = "English (US)";',
    ...keys.entries().map(([code, symbols]) => `key <K${code}> { ${symbols} };`),
    ...MODIFIER_MASKS.entries().map(([code, mask]) => `modifier_map ${names[mask]} { <K${code}> };`),
    "}; };\n\0",
  ].join("\n");
}
