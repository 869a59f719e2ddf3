import { closeSync, writeSync } from "node:fs";
import { createMemoryFile } from "../../native/libc";
import type { WaylandObject } from "../../native/wayland";
import { eventTime } from "./clock";
import type { Connection } from "./connection";
import { type Extras, keymapText, MODIFIER_MASKS, MODIFIERS, type Modifier, type Stroke } from "./keymap";

const XKB_V1 = 1;
/** Mod3, which no usual layout has. */
const UNUSED_MODIFIER = 32;

/** One long-lived virtual keyboard. Its methods only queue requests. */
export class Keyboard {
  private readonly device: WaylandObject<"zwp_virtual_keyboard_v1">;
  private readonly held = new Set<number>();
  extras: Extras = { characters: [] };

  constructor(connection: Connection) {
    const manager = connection.global("zwp_virtual_keyboard_manager_v1");
    this.device = manager.request("create_virtual_keyboard", connection.global("wl_seat"));
    this.load(this.extras);
  }

  /** Only while no key is down. */
  load(extras: Extras): void {
    const fd = createMemoryFile();
    try {
      this.device.request("keymap", XKB_V1, fd, writeSync(fd, keymapText(extras)));
    } finally {
      closeSync(fd);
    }
    this.extras = extras;
  }

  /** Makes ours the seat's keyboard, so that our keymap and modifiers hold, whatever the person has pressed or locked. */
  claimSeat(): void {
    // A compositor ignores modifiers that have not changed.
    this.device.request("modifiers", UNUSED_MODIFIER, 0, 0, 0);
    this.announceModifiers();
  }

  private announceModifiers(): void {
    const mask = this.held.values().reduce((sum, code) => sum | (MODIFIER_MASKS.get(code) ?? 0), 0);
    this.device.request("modifiers", mask, 0, 0, 0);
  }

  hold(modifiers: readonly Modifier[]): void {
    for (const modifier of modifiers) this.set(MODIFIERS[modifier].code, true);
  }

  tap({ code, modifiers }: Stroke): void {
    this.hold(modifiers);
    this.set(code, true);
    this.releaseAll();
  }

  releaseAll(): void {
    for (const code of [...this.held].reverse()) this.set(code, false);
  }

  private set(code: number, down: boolean): void {
    if (this.held.has(code) === down) return;
    if (down) this.held.add(code);
    else this.held.delete(code);
    this.device.request("key", eventTime(), code, Number(down));
    // X11 follows the key events, Wayland applications this state.
    if (MODIFIER_MASKS.has(code)) this.announceModifiers();
  }
}
