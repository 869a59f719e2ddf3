import { sleep } from "../base/deadline";
import { Failure, messageOf } from "../base/failure";
import { type Box, bounds, boxText, type Point, pointText, sameBox } from "../base/geometry";
import { Backlog } from "../wayland/backlog";
import { type Devices, inputDevices } from "../wayland/devices";
import type { Modifier } from "../wayland/keymap";
import type { Button, Direction } from "../wayland/pointer";
import type { Desktop } from "./desktop";
import { currentFocus, guardPoint, type Hands, isProtected, refusal, requireUnlocked } from "./input-guards";
import { type Window, windowText } from "./model";
import { readScene, type Scene, windowsAt } from "./scene";
import { selectWindow } from "./windows/targets";

const NOTCHES_AT_ONCE = 10;
const DRAG_STEPS = 12;
const DRAG_STEP_MS = 12;
/** Motions repeated at the end, for the application under the pointer to accept a drop. */
const DROP_STEPS = 6;
const READ_LIMIT_MS = 2000;

/** A screen point, with the window that must be there; or a point that counts from a window's corner. */
export type Aim = { point: Point; window?: Window } | { point: Point; insideWindow: string };

export interface ClickOptions {
  button?: Button;
  count?: number;
  modifiers?: readonly Modifier[];
}

function createMemory(): { point?: Point } {
  return {};
}

/** For whatever may have moved the pointer behind our back. */
export function forgetPointer(desktop: Desktop): void {
  desktop.once(createMemory).point = undefined;
}

/** One guarded use of the pointer. Whatever happens, it leaves nothing pressed. */
class Gesture implements Disposable {
  readonly layout: Box;

  static async begin(hands: Hands): Promise<Gesture> {
    const devices = await inputDevices(await hands.desktop.wayland());
    await hands.desktop.compositor.settle?.(hands.signal);
    const scene = await readScene(hands.desktop);
    await requireUnlocked(hands, scene.windows);
    return new Gesture(hands, devices, scene);
  }

  private constructor(
    private readonly hands: Hands,
    readonly devices: Devices,
    private readonly scene: Scene,
  ) {
    this.layout = bounds(scene.outputs.filter(({ enabled }) => enabled).map(({ box }) => box));
  }

  check(aim: Aim, presses: boolean): { point: Point; window?: Window } {
    const id = "insideWindow" in aim ? aim.insideWindow : aim.window?.id;
    const window =
      id === undefined ? undefined : selectWindow(this.hands.desktop, this.scene.windows, { window_id: id });
    let { point } = aim;
    if ("insideWindow" in aim && window) point = { x: window.box.x + point.x, y: window.box.y + point.y };
    else if ("window" in aim) requireUnmoved(aim.window, window);
    guardPoint(this.hands, this.scene, point, window, presses);
    return { point, window };
  }

  async move(point: Point): Promise<void> {
    this.hands.signal.throwIfAborted();
    await this.devices.send(() => this.devices.pointer.move(point, this.layout));
    this.hands.desktop.once(createMemory).point = point;
  }

  /** Gets ready to press at `aim`, or where the pointer is, and says where that is. */
  async approach(aim: Aim | undefined): Promise<string> {
    const { desktop, signal } = this.hands;
    const target = aim ?? this.standIn();
    if (!target) return "where the pointer is";
    const { point } = this.check(target, true);
    await this.move(point);
    // Hovering can move the focus, and with it a scrolling layout.
    const spot = { ...point, width: 1, height: 1 };
    const [aimed] = windowsAt(this.scene, spot);
    const [found] = windowsAt({ ...this.scene, windows: await desktop.compositor.windows() }, spot);
    if (aimed?.id !== found?.id)
      throw new Failure(`Nothing was pressed: ${windowText(found)} has just come under the pointer. Look again.`);
    requireUnmoved(aimed, found);
    signal.throwIfAborted();
    return `at ${pointText(point)}`;
  }

  /** No compositor tells us where the pointer is, which matters only while the host is in view. */
  private standIn(): Aim | undefined {
    const { windows } = this.scene;
    if (!windows.some((window) => window.visible && isProtected(this.hands, window, windows))) return undefined;
    const { point } = this.hands.desktop.once(createMemory);
    if (!point) throw refusal("the pointer may be over the window that hosts this agent. Give x and y");
    return { point };
  }

  async report(done: string): Promise<string> {
    return `${done}. Focus: ${(await currentFocus(this.hands.desktop)).text}.`;
  }

  [Symbol.dispose](): void {
    this.devices.release();
  }
}

function requireUnmoved(before: Window | undefined, now: Window | undefined): void {
  if (!before || (now?.visible === before.visible && sameBox(before.box, now.box))) return;
  const where = now?.visible ? `is now ${boxText(now.box)}` : "is no longer shown";
  throw new Failure(`Nothing was pressed: ${windowText(before)} has just changed, and ${where}. Look again.`);
}

export async function movePointer(hands: Hands, aim: Aim): Promise<string> {
  using gesture = await Gesture.begin(hands);
  const { point } = gesture.check(aim, false);
  await gesture.move(point);
  return await gesture.report(`Moved the pointer to ${pointText(point)}`);
}

export async function click(hands: Hands, aim: Aim | undefined, options: ClickOptions = {}): Promise<string> {
  const { button = "left", count = 1, modifiers = [] } = options;
  using gesture = await Gesture.begin(hands);
  const place = await gesture.approach(aim);
  const { keyboard, pointer, send } = gesture.devices;
  await send(() => {
    keyboard.hold(modifiers);
    for (let done = 0; done < count; done++) {
      pointer.press(button);
      pointer.releaseAll();
    }
    keyboard.releaseAll();
  });
  const verb = ["Clicked", "Double-clicked", "Triple-clicked"][count - 1];
  return await gesture.report(`${verb} ${[...modifiers, button].join("+")} ${place}`);
}

export async function scroll(
  hands: Hands,
  aim: Aim | undefined,
  direction: Direction,
  notches: number,
): Promise<string> {
  using gesture = await Gesture.begin(hands);
  const place = await gesture.approach(aim);
  const { pointer, send } = gesture.devices;
  const backlog = new Backlog(await hands.desktop.wayland());
  let turned = 0;
  function turn(): void {
    for (const end = Math.min(notches, turned + NOTCHES_AT_ONCE); turned < end; turned++) pointer.scroll(direction);
  }
  try {
    while (turned < notches) {
      hands.signal.throwIfAborted();
      await backlog.track(() => send(turn));
      await backlog.requireReading(hands.signal);
    }
  } catch (error) {
    throw new Failure(`Scrolling stopped after ${turned} of ${notches} notches. ${messageOf(error)}`);
  }
  return await gesture.report(`Scrolled ${direction} ${notches} ${notches === 1 ? "notch" : "notches"} ${place}`);
}

/** Moves in steps that the application has time to see, since it starts and accepts a drag only as it reads them. */
export async function drag(hands: Hands, from: Aim, to: Aim, button: Button): Promise<string> {
  using gesture = await Gesture.begin(hands);
  const start = gesture.check(from, true).point;
  const end = gesture.check(to, true).point;
  await gesture.approach(from);
  const { pointer, send } = gesture.devices;
  const backlog = new Backlog(await hands.desktop.wayland());
  await send(() => pointer.press(button));
  let reading = true;
  try {
    for (let step = 1; step <= DRAG_STEPS + DROP_STEPS; step++) {
      const part = Math.min(1, step / DRAG_STEPS) ** 2;
      // The last motions differ by less than a unit, since one that goes nowhere is not passed on.
      const nudge = step > DRAG_STEPS ? (step % 2) / 4 : 0;
      const next = {
        x: Math.round(start.x + (end.x - start.x) * part),
        y: Math.round(start.y + (end.y - start.y) * part),
      };
      await backlog.track(() => gesture.move({ x: next.x + nudge, y: next.y }));
      await sleep(DRAG_STEP_MS, hands.signal);
      if (reading) reading = await backlog.fallsTo(0, READ_LIMIT_MS, hands.signal);
    }
  } catch (error) {
    // Let go half way, it could drop a file into whatever lies there.
    await send(() => pointer.move(start, gesture.layout)).catch(() => {});
    throw new Failure(`The drag ended early, and the button was released back at its start. ${messageOf(error)}`);
  }
  await send(() => pointer.releaseAll());
  return await gesture.report(`Dragged with ${button} from ${pointText(start)} to ${pointText(end)}`);
}
