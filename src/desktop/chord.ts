import { lookUpKeysym } from "../../native/xkb";
import { Failure, quoted } from "../base/failure";
import { asciiStroke, keysymOf, MODIFIERS, type Modifier, NAMED_KEYS, SPARE_KEY, type Stroke } from "../wayland/keymap";

export interface Chord extends Stroke {
  /** The keysym that the spare key must carry, when the chord uses that key. */
  spare?: string;
}

const MODIFIER_NAMES = new Map<string, Modifier>([
  ["ctrl", "ctrl"],
  ["control", "ctrl"],
  ["shift", "shift"],
  ["alt", "alt"],
  ...["super", "meta", "win", "logo", "command", "cmd"].map((name): [string, Modifier] => [name, "super"]),
]);

const ALIASES = new Map(
  Object.entries({
    enter: "Return",
    esc: "Escape",
    del: "Delete",
    pageup: "Prior",
    pagedown: "Next",
    capslock: "Caps_Lock",
    printscreen: "Print",
    ...Object.fromEntries(
      ["Left", "Right", "Up", "Down"].flatMap((name) =>
        [`${name}arrow`, `arrow${name}`].map((alias) => [alias.toLowerCase(), name]),
      ),
    ),
  }),
);

/** `ctrl+shift+t`, `ctrl++`, `F5`: modifiers and one key, which is a character or any XKB key name. */
export function parseChord(text: string): Chord {
  const refuse = (problem: string): Failure => new Failure(`Nothing was pressed: ${quoted(text)} ${problem}.`);
  // A plus after another, or on its own, is the key.
  const spelled = text.trim().replace(/(^|\+\s*)\+$/, "$1plus");
  const parts = text === " " ? ["space"] : spelled.split("+").map((part) => part.trim());
  if (parts.includes("")) throw refuse('has an empty part. Write a chord as in "ctrl+shift+t" or "ctrl++"');
  const held = parts.flatMap((part) => MODIFIER_NAMES.get(part.toLowerCase()) ?? []);
  const [name, another] = parts.filter((part) => !MODIFIER_NAMES.has(part.toLowerCase()));
  if (another)
    throw refuse("has several keys that are not ctrl, shift, alt or super. Press them one by one, or use type_text");
  const key = name ? keyNamed(name) : { code: MODIFIERS[held.pop() ?? "shift"].code, modifiers: [] };
  if (!key)
    throw refuse("names no key. Give one character or an XKB key name, such as Return, Escape, Page_Down or F5");
  return { ...key, modifiers: [...new Set([...held, ...key.modifiers])] };
}

function keyNamed(name: string): Chord | undefined {
  if (/^[^\p{Cc}\p{Cs}]$/u.test(name))
    return asciiStroke(name) ?? { code: SPARE_KEY, modifiers: [], spare: keysymOf(name) };
  const keysym = lookUpKeysym(ALIASES.get(name.toLowerCase()) ?? name);
  if (!keysym) return undefined;
  const code = NAMED_KEYS.get(keysym.name);
  if (code) return { code, modifiers: [] };
  const ascii = keysym.character && !keysym.name.startsWith("KP_") ? asciiStroke(keysym.character) : undefined;
  return ascii ?? { code: SPARE_KEY, modifiers: [], spare: keysym.name };
}
