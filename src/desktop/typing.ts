import { sleep } from "../base/deadline";
import { Failure, messageOf } from "../base/failure";
import { isBusy } from "../base/processes";
import { activityOn } from "../wayland/activity";
import { Backlog, STALL_LIMIT_MS } from "../wayland/backlog";
import { type Devices, inputDevices } from "../wayland/devices";
import { asciiStroke, EXTRA_LIMIT, type Stroke, strokeFor } from "../wayland/keymap";
import { parseChord } from "./chord";
import { isChromium } from "./chromium";
import { currentFocus, type Focus, guardKeys, type Hands, refusal } from "./input-guards";
import { selectWindow } from "./windows/targets";

const TEXT_LIMIT = 100_000;
/** Characters between two looks at the focus. Their events fit into one Wayland message buffer. */
const BURST = 16;
const LAST_READ_MS = 500;
const LISTEN_EVERY_MS = 20;
const LISTEN_MS = 6;
const X11_QUIET_CHECKS = 4;
const X11_CHECK_MS = 10;
const ADJACENT_ASTRAL = /[\u{10000}-\u{10ffff}][\p{M}\u200d]*[\u{10000}-\u{10ffff}]/u;
const PASSWORD_DOUBT = " If that was a password field, Chromium has garbled the adjacent emoji: paste such a password.";

export function checkTypable(text: string): void {
  if (text.length > 2 * TEXT_LIMIT || [...text].length > TEXT_LIMIT) {
    throw refusal(`the text is over ${TEXT_LIMIT} characters long. Paste it with clipboard_write`);
  }
  const [bad] = /[^\P{Cc}\n\t\r]|\p{Cs}|\p{Noncharacter_Code_Point}/u.exec(text) ?? [];
  if (bad) {
    const code = (bad.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    throw refusal(
      `U+${code} cannot be typed. Only newline and tab are allowed among control characters; use key_press for keys`,
    );
  }
}

async function takeKeyboard(
  hands: Hands,
  windowId: string | undefined,
  isShortcut: boolean,
): Promise<[Devices, Focus]> {
  const { desktop, signal } = hands;
  const devices = await inputDevices(await desktop.wayland());
  const windows = await desktop.compositor.windows();
  const target = windowId === undefined ? undefined : selectWindow(desktop, windows, { window_id: windowId });
  const focus = await guardKeys(hands, windows, target, isShortcut);
  await devices.send(() => devices.keyboard.claimSeat());
  if (focus.window) await desktop.compositor.readyForKeys?.(focus.window);
  signal.throwIfAborted();
  return [devices, focus];
}

export async function pressChord(hands: Hands, keys: string, windowId: string | undefined): Promise<string> {
  const chord = parseChord(keys);
  const isShortcut = chord.modifiers.some((modifier) => modifier !== "shift");
  const [{ keyboard, send }, focus] = await takeKeyboard(hands, windowId, isShortcut);
  const { spare } = chord;
  if (spare && spare !== keyboard.extras.spare) {
    if (keyboard.extras.spare) await letKeysBeRead(focus, hands.signal);
    if ((await currentFocus(hands.desktop)).key !== focus.key) throw refusal("the focus has just moved");
    keyboard.load({ ...keyboard.extras, spare });
  }
  await send(() => keyboard.tap(chord));
  const after = await currentFocus(hands.desktop);
  return `Pressed ${keys} in ${focus.text}.${after.key === focus.key ? "" : ` Focus is now ${after.text}.`}`;
}

/** An X11 program looks a key up in the newest keymap, so it must be done with the old keys before their symbols change. */
async function letKeysBeRead({ window }: Focus, signal: AbortSignal): Promise<void> {
  if (!window?.xwayland) return;
  const deadline = performance.now() + STALL_LIMIT_MS;
  for (let quiet = 0; quiet < X11_QUIET_CHECKS && performance.now() < deadline; ) {
    await sleep(X11_CHECK_MS, signal);
    quiet = window.pid && isBusy(window.pid) ? 0 : quiet + 1;
  }
}

/** Chromium cuts a key's symbol to 16 bits, but takes any character as Ctrl+Shift+U, its number and a space. */
function byNumber(character: string): Stroke[] {
  const digits = `${character.codePointAt(0)?.toString(16)} `;
  return [parseChord("ctrl+shift+u"), ...[...digits].flatMap((digit) => asciiStroke(digit) ?? [])];
}

/** The distinct characters from `start` on that need a place in the keymap, as many as one keymap holds. */
function upcomingExtras(characters: string[], start: number, needsKey: (character: string) => boolean): string[] {
  const found = new Set<string>();
  for (const character of characters.slice(start, start + 50 * EXTRA_LIMIT)) {
    if (found.size < EXTRA_LIMIT && needsKey(character)) found.add(character);
  }
  return [...found];
}

export async function typeText(
  hands: Hands,
  text: string,
  windowId: string | undefined,
  delayMs: number,
): Promise<string> {
  const { desktop, signal } = hands;
  const characters = [...text.replaceAll("\r", "")];
  const [{ keyboard, send }, focus] = await takeKeyboard(hands, windowId, false);
  const connection = await desktop.wayland();
  const isAstral = (character: string): boolean => character.length > 1;
  const numbered = characters.some(isAstral) && focus.window && isChromium(focus.window);
  const strokesFor = (character: string): Stroke[] =>
    numbered && isAstral(character) ? byNumber(character) : [strokeFor(character, keyboard.extras) ?? []].flat();
  const needsKey = (character: string): boolean => !asciiStroke(character) && !(numbered && isAstral(character));

  const backlog = new Backlog(connection);
  let sent = 0;
  let listenedAt = performance.now();

  async function makeRoomInKeymap(): Promise<void> {
    const upcoming = upcomingExtras(characters, sent, needsKey);
    const grown = [...new Set([...keyboard.extras.characters, ...upcoming])];
    const fits = grown.length <= EXTRA_LIMIT;
    if (sent > 0) await backlog.requireReading(signal, true);
    if (!fits) await letKeysBeRead(focus, signal);
    await send(() => keyboard.load({ ...keyboard.extras, characters: fits ? grown : upcoming }));
    // A keymap goes to every application, and must not make receivers of them.
    await connection.sync();
  }

  /** Returns true when it ended on Return or Tab, which may move the focus. */
  function queueBurst(): boolean {
    for (let strokes = 0; strokes < (delayMs ? 1 : BURST); ) {
      const character = characters[sent];
      const next = character === undefined ? [] : strokesFor(character);
      if (next.length === 0) break;
      for (const stroke of next) keyboard.tap(stroke);
      strokes += next.length;
      sent++;
      if (character === "\n" || character === "\t") return true;
    }
    return false;
  }

  try {
    for (let pending = characters[0]; pending !== undefined; pending = characters[sent]) {
      const remapped = strokesFor(pending).length === 0;
      if (remapped) await makeRoomInKeymap();
      const now = sent > 0 || remapped ? await currentFocus(desktop) : focus;
      if (now.key !== focus.key) throw new Failure(`The focus moved to ${now.text}.`);
      signal.throwIfAborted();
      let mayMoveFocus = false;
      await backlog.track(() => send(() => (mayMoveFocus = queueBurst())));
      if (sent === characters.length) break;
      await backlog.requireReading(signal, mayMoveFocus);
      const listens = activityOn(connection).watched && performance.now() - listenedAt > LISTEN_EVERY_MS;
      if (!delayMs && !listens) continue;
      await sleep(delayMs || LISTEN_MS, signal);
      listenedAt = performance.now();
    }
  } catch (error) {
    const count = `${sent} of ${characters.length} characters`;
    throw new Failure(
      `Typing stopped after ${count} were sent to ${focus.text}. ${messageOf(error)} Do not type those again.`,
    );
  }
  const after = await currentFocus(desktop);
  const unread = (await backlog.fallsTo(0, LAST_READ_MS))
    ? ""
    : " The application is busy, and has not read all of them yet.";
  const doubt = numbered && ADJACENT_ASTRAL.test(text) ? PASSWORD_DOUBT : "";
  const moved = after.key === focus.key ? "" : ` Focus is now ${after.text}.`;
  return `Typed ${sent} ${sent === 1 ? "character" : "characters"} into ${focus.text}.${moved}${unread}${doubt}`;
}
