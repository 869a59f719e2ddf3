import type { WaylandObject } from "../../native/wayland";
import type { Box, Point } from "../base/geometry";
import { eventTime } from "./clock";
import type { Connection } from "./connection";

const BUTTONS = { left: 0x110, right: 0x111, middle: 0x112, side: 0x116, forward: 0x115 };
export type Button = keyof typeof BUTTONS;
export type Direction = "up" | "down" | "left" | "right";

const WHEEL_SOURCE = 0;
/** The distance that a real wheel reports for one notch. */
const NOTCH = 15;
/** We aim a sixteenth into the unit, so that a rounding error never lands in the one before. */
const SUBUNITS = 16;

/** One long-lived virtual pointer. Its methods only queue requests. */
export class Pointer {
  private readonly device: WaylandObject<"zwlr_virtual_pointer_v1">;
  private readonly held = new Set<Button>();

  constructor(connection: Connection) {
    const manager = connection.global("zwlr_virtual_pointer_manager_v1");
    this.device = manager.request("create_virtual_pointer", connection.global("wl_seat"));
  }

  /** `layout` is the bounding box of all outputs, which absolute motion is a fraction of. */
  move({ x, y }: Point, layout: Box): void {
    const [across, down] = [(x - layout.x) * SUBUNITS + 1, (y - layout.y) * SUBUNITS + 1];
    this.device.request(
      "motion_absolute",
      eventTime(),
      across,
      down,
      layout.width * SUBUNITS,
      layout.height * SUBUNITS,
    );
    this.device.request("frame");
    // Hyprland 0.55 sends applications no frame after absolute motion, only after relative motion.
    this.device.request("motion", eventTime(), 0, 0);
    this.device.request("frame");
  }

  press(button: Button): void {
    this.held.add(button);
    this.send(button, true);
  }

  releaseAll(): void {
    for (const button of this.held) {
      this.held.delete(button);
      this.send(button, false);
    }
  }

  /** One notch. */
  scroll(direction: Direction): void {
    const sign = direction === "up" || direction === "left" ? -1 : 1;
    const axis = direction === "left" || direction === "right" ? 1 : 0;
    this.device.request("axis_discrete", eventTime(), axis, sign * NOTCH, sign);
    // The source applies to the axis named last.
    this.device.request("axis_source", WHEEL_SOURCE);
    this.device.request("frame");
  }

  private send(button: Button, down: boolean): void {
    this.device.request("button", eventTime(), BUTTONS[button], Number(down));
    this.device.request("frame");
  }
}
