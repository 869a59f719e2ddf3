import { closest } from "fastest-levenshtein";
import { Failure, quoted } from "../base/failure";
import { fileFor, type Plan } from "./edit";
import { type Config, definingFile } from "./files";
import { valueFrom } from "./input";
import { isTable, tableAt, valueAt } from "./toml";

const ALIASES = new Map(Object.entries({ control: "ctrl", logo: "super", win: "super" }));
const MODIFIERS = ["mod", "shift", "ctrl", "alt", "super"];

/** One spelling for all that Umbriel takes as the same chord. `mod` names the key that Mod should count as. */
function normalChord(chord: string, mod = "mod"): string {
  const [, submap = "", keys = ""] = /^(?:(submap\[[^\]]*\]),?)?(.*)$/s.exec(chord) ?? [];
  const parts = keys
    .toLowerCase()
    .split("+")
    .map((part) => (part === "mod" ? mod : part))
    .map((part) => ALIASES.get(part) ?? part);
  const last = MODIFIERS.includes(parts.at(-1) ?? "") ? [] : parts.splice(-1);
  return submap + [...[...new Set(parts)].sort(), ...last].join("+");
}

/** Of several spellings, Umbriel keeps the last in sorted order. */
function boundAs({ merged }: Config, chord: string, mod?: string): string[] {
  const wanted = normalChord(chord, mod);
  return Object.keys(tableAt(merged, ["keybinds"]))
    .filter((key) => normalChord(key, mod) === wanted)
    .sort();
}

export function setKeybind(chord: string, actionText: string, repeat: boolean | undefined): Plan {
  return async (editing) => {
    const { binary, config } = editing;
    const key = boundAs(config, chord).at(-1) ?? String(valueFrom(chord));
    const path = ["keybinds", key];
    const action = valueFrom(await binary.actionText(actionText));
    const defining = definingFile(config, path);
    const old = valueAt(defining?.data, path);
    const fields = { ...tableAt(old, []), action, ...(repeat !== undefined && { repeat }) };
    const value = isTable(old) || repeat !== undefined ? fields : action;
    return {
      file: fileFor(editing, defining),
      path,
      value,
      summary: `Bind ${quoted(key)}`,
      surprise: (after) => clash(after, key),
    };
  };
}

function clash(config: Config, key: string): string | undefined {
  if (/^(shift\+)?(.|space|return|backspace|tab|escape)$/u.test(normalChord(key))) {
    return `${quoted(key)} can then no longer be typed in any application`;
  }
  const mod = String(valueAt(config.merged, ["general", "mod_key"]) ?? "super").toLowerCase();
  const rival = boundAs(config, key, mod).find((other) => other !== key);
  return rival && `${quoted(rival)} is bound too and is the same keys, so only one of them will work`;
}

export function removeKeybind(chord: string): Plan {
  return ({ config }) => {
    const key = boundAs(config, chord).at(-1) ?? chord;
    const path = ["keybinds", key];
    const file = definingFile(config, path);
    if (!file) {
      const bound = Object.keys(tableAt(config.merged, ["keybinds"]));
      const hint = bound.length > 0 ? ` The nearest that is: ${quoted(closest(chord, bound))}.` : "";
      throw new Failure(`${quoted(chord)} is not bound.${hint}`);
    }
    const surprise = (after: Config): string | undefined => {
      const other = boundAs(after, chord).at(-1);
      return other && `${quoted(other)} stays bound, by an entry in ${definingFile(after, ["keybinds", other])?.path}`;
    };
    return { file, path, value: undefined, summary: `Unbind ${quoted(key)}`, surprise };
  };
}
