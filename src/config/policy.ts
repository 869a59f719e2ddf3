import { effectOf, parseAction } from "../compositors/umbriel/action";
import { differingMiddle } from "./difference";
import { isSafeKey, patternOf } from "./safe-keys";
import { isRuleList, isTable, keysOfEither, keyText, leaves, same, type Value, valueAt } from "./toml";

// Edits are judged by what they do to the merged config, so a value that an edit uncovers in an include counts too.

/** A value that takes effect, or with `removed` ceases to. */
export interface Effect {
  keys: string[];
  value: Value;
  removed: boolean;
}

const RUNS = "can run a program";
const LOADS = "loads a file";
const WEAKENS = "weakens security";

interface Risk {
  pattern: RegExp;
  reason: string;
  harmless?(value: Value): boolean;
  /** Its harmless value guards something, so removing that is a risk too. */
  protects?: boolean;
}

const is = (wanted: Value) => (value: Value) => value === wanted;
const isPlainName = (value: Value): boolean => typeof value === "string" && !/[/\\%]|\.\./.test(value);
const COLOURED = /^(colors\.|appearance\.|overview\.|window_rule\.border_color_)/;
const KEYBOARD_LAYOUT = /^input\.(keyboard|device)\.(layout|variant|model|options)$/;

const RISKS: Risk[] = [
  {
    pattern: /^(keybinds\.\*(\.action|\.release)?|hot_corners\.\*\.action)$/,
    reason: RUNS,
    harmless: isHarmlessAction,
  },
  { pattern: /^(general\.autostart$|events\.|environment\.|scratchpad\.spawn_when_empty$)/, reason: RUNS },
  { pattern: /^general\.xwayland$/, reason: RUNS, harmless: is(false), protects: true },
  { pattern: /^(include\.|effects\.preset\..*\.shader$|animation\..*\.shader$)/, reason: LOADS },
  { pattern: /^output\.\*\.color_profile$/, reason: LOADS, harmless: (value) => value === "none" || value === "edid" },
  { pattern: KEYBOARD_LAYOUT, reason: LOADS, harmless: isPlainName },
  { pattern: /^input\.cursor\.theme$/, reason: LOADS, harmless: isPlainName },
  { pattern: /^drm\./, reason: "can keep Umbriel from starting" },
  {
    pattern: /^(screencast\.disable_dynamic_confirmation|general\.focus_on_activate)$/,
    reason: WEAKENS,
    harmless: is(false),
  },
  { pattern: /^keybinds\.\*\.allow_when_locked$/, reason: WEAKENS, harmless: is(false) },
  { pattern: /^window_rule\.block_capture$/, reason: WEAKENS, harmless: is(true), protects: true },
  {
    pattern: /^window_rule\.(allow_shortcuts_inhibit|focus_on_activate)$/,
    reason: WEAKENS,
    harmless: is(false),
    protects: true,
  },
  {
    pattern: /^(security_context_rule|global_shortcuts)\./,
    reason: "changes what applications may do",
    protects: true,
  },
];

export function effectsOf(before: Value | undefined, after: Value | undefined, keys: string[] = []): Effect[] {
  if (same(before, after)) return [];
  if (isRuleList(before) || isRuleList(after)) return ruleEffects(keys, before, after);
  // A keybind's old flags apply to its new action, and a corner that is on runs the action it already had.
  const isLiveCorner = keys[0] === "hot_corners" && valueAt(after, ["enabled"]) === true;
  const countsAsWhole = keys.length === 2 && (keys[0] === "keybinds" || isLiveCorner);
  if (isTable(before ?? {}) && isTable(after ?? {}) && !countsAsWhole) {
    return keysOfEither(before, after).flatMap((key) =>
      effectsOf(valueAt(before, [key]), valueAt(after, [key]), [...keys, key]),
    );
  }
  return after === undefined ? whole(keys, before, true) : whole(keys, after, false);
}

/** A rule counts as a whole: changing what it matches moves all of its settings to other windows. */
function ruleEffects(keys: string[], before: Value | undefined, after: Value | undefined): Effect[] {
  const { removed, added } = differingMiddle<Value>([before ?? []].flat(), [after ?? []].flat(), same);
  return [...removed.flatMap((rule) => whole(keys, rule, true)), ...added.flatMap((rule) => whole(keys, rule, false))];
}

function whole(keys: string[], value: Value | undefined, removed: boolean): Effect[] {
  return leaves(value ?? {}, keys).map(([keys, value]) => ({ keys, value, removed }));
}

/** Why these effects need the `full` profile. Empty when they do not. */
export function risksOf(effects: Effect[]): string[] {
  return [...new Set(effects.flatMap((effect) => riskOf(effect) ?? []))];
}

function riskOf({ keys, value, removed }: Effect): string | undefined {
  const pattern = patternOf(keys);
  const isColour = typeof value === "string" && /^#[0-9a-f]{3,8}$/i.test(value) && COLOURED.test(pattern);
  if (isSafeKey(keys) || isColour) return undefined;
  const risk = RISKS.find((each) => each.pattern.test(pattern));
  if (!risk) return `${keyText(keys)} is not known to be safe`;
  const harmless = risk.harmless?.(value);
  if (removed) return risk.protects && harmless !== false ? `removing ${keyText(keys)} ${risk.reason}` : undefined;
  return harmless ? undefined : `${keyText(keys)} ${risk.reason}`;
}

function isHarmlessAction(value: Value): boolean {
  try {
    return ["safe", "closes-window", "kills-window"].includes(effectOf(parseAction(String(value))));
  } catch {
    return false;
  }
}

/** With `when`, only setting such a value is warned of. Without it, any change is. */
const LOCKOUTS: { pattern: RegExp; warning: string; when?(value: Value): boolean }[] = [
  { pattern: KEYBOARD_LAYOUT, warning: "changes what the keys type, at the lock screen's password prompt too" },
  { pattern: /^general\.mod_key$/, warning: "changes the key that every Mod keybind needs" },
  {
    pattern: /^input\.(device|touchpad|touch|tablet)\.enabled$/,
    warning: "turns an input device off",
    when: is(false),
  },
  { pattern: /^output\.\*\.enabled$/, warning: "turns a monitor off", when: is(false) },
  { pattern: /^output\.\*\.mode$/, warning: "applies at once, and is not undone if the monitor goes dark" },
  { pattern: /^window_rule\.opacity$/, warning: "all but hides windows", when: (value) => Number(value) <= 0.1 },
];

/** How these effects could leave the user unable to see or type. */
export function lockoutsOf(effects: Effect[]): string[] {
  const warnings = effects.flatMap(({ keys, value, removed }) => {
    const lockout = LOCKOUTS.find(({ pattern }) => pattern.test(patternOf(keys)));
    return lockout && (!lockout.when || (!removed && lockout.when(value))) ? `${keyText(keys)} ${lockout.warning}` : [];
  });
  return [...new Set(warnings)];
}

export function needsRestart({ keys }: Effect): boolean {
  return /^(general\.(autostart|xwayland(_native_resolution|_xsettings)?)$|environment\.|drm\.)/.test(patternOf(keys));
}
