import { Failure, quoted } from "../base/failure";
import { boxText, contains, type Point, pointText } from "../base/geometry";
import type { Desktop } from "./desktop";
import { knownLocked } from "./lock";
import { type Window, windowText } from "./model";
import { coverOf, knownLayers, type Scene, shownPart, windowsAt } from "./scene";
import { isHost } from "./windows/host";

/** Who is giving input, and under which rules. */
export interface Hands {
  desktop: Desktop;
  allowHostInput: boolean;
  signal: AbortSignal;
}

export function refusal(reason: string): Failure {
  return new Failure(`Refused, and no input was sent: ${reason}.`);
}

export async function requireUnlocked({ desktop }: Hands, windows: Window[]): Promise<void> {
  if (await knownLocked(desktop, windows)) throw refusal("the screen is locked. Ask the user to unlock it");
}

export function isProtected({ desktop, allowHostInput }: Hands, window: Window, windows: Window[]): boolean {
  return !allowHostInput && isHost(desktop, window, windows);
}

function requireNotHost(hands: Hands, window: Window | undefined, windows: Window[]): void {
  if (!window || !isProtected(hands, window, windows)) return;
  throw refusal(
    `${windowText(window)} hosts this agent, and gets no keys or clicks unless the user passes --allow-host-input`,
  );
}

/** Where keys go: a window, a layer such as a launcher, or neither. */
export interface Focus {
  window?: Window;
  /** Differs whenever the focus does. */
  key: string;
  text: string;
}

export async function focusAmong(desktop: Desktop, windows: Window[]): Promise<Focus> {
  const window = windows.find(({ hasKeyboard }) => hasKeyboard);
  if (window) return { window, key: `window ${window.id}`, text: windowText(window) };
  const layer = (await knownLayers(desktop)).find(({ hasKeyboard }) => hasKeyboard);
  const text = layer && `the layer ${quoted(layer.namespace)}`;
  return { key: text ?? "", text: text ?? "no window" };
}

export async function currentFocus(desktop: Desktop): Promise<Focus> {
  return focusAmong(desktop, await desktop.compositor.windows());
}

/** Checks that keys may be sent now, to `target` if one is given. A shortcut may go out with nothing focused. */
export async function guardKeys(
  hands: Hands,
  windows: Window[],
  target: Window | undefined,
  isShortcut: boolean,
): Promise<Focus> {
  await requireUnlocked(hands, windows);
  const focus = await focusAmong(hands.desktop, windows);
  if (target && target.id !== focus.window?.id) {
    throw refusal(`${windowText(target)} does not have the keyboard; ${focus.text} has it. Use focus_window first`);
  }
  if (!focus.key && !isShortcut) {
    throw refusal("no window has the keyboard, so the keys might reach a lock screen. Focus a window first");
  }
  requireNotHost(hands, focus.window, windows);
  return focus;
}

/** Checks that the pointer can reach `point`, in `target` if one is given. `presses` is false for a mere move. */
export function guardPoint(
  hands: Hands,
  scene: Scene,
  point: Point,
  target: Window | undefined,
  presses: boolean,
): void {
  const spot = { ...point, width: 1, height: 1 };
  if (target) {
    const place = `screen point ${pointText(point)}`;
    const shown = shownPart(target, scene.outputs);
    if (!contains(target.box, point))
      throw refusal(`${place} is outside ${windowText(target)}, which is ${boxText(target.box)}`);
    if (!target.visible) throw refusal(`${windowText(target)} is hidden. Show it with focus_window`);
    if (!shown || !contains(shown, point)) {
      throw refusal(`${place} of ${windowText(target)} is off its output. Bring it into view with focus_window`);
    }
    const cover = coverOf(scene, target, spot);
    if (cover) throw refusal(`${place} of ${windowText(target)} is covered by ${cover}`);
  }
  const outputs = scene.outputs.filter(({ enabled }) => enabled);
  if (!outputs.some(({ box }) => contains(box, point))) {
    throw refusal(
      `${pointText(point)} is on no output. Outputs: ${outputs.map(({ name, box }) => `${name} ${boxText(box)}`).join(", ")}`,
    );
  }
  // Layers are left out here: one that covers the host may let clicks through.
  if (presses) requireNotHost(hands, windowsAt(scene, spot)[0], scene.windows);
}
