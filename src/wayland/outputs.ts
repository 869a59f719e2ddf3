import type { WaylandObject } from "../../native/wayland";
import { type Box, TRANSFORMS, type Transform } from "../base/geometry";
import type { Connection, Global } from "./connection";

const CURRENT_MODE = 1;

/** An enabled output, as Wayland describes it. Its fields follow the compositor's changes. */
export interface WaylandOutput {
  object: WaylandObject<"wl_output">;
  name: string;
  description: string;
  box: Box;
  transform: Transform;
  mode: { width: number; height: number; refreshHz: number };
}

type Known = Map<number, { output: WaylandOutput; layout: Disposable }>;

function createKnown(): Known {
  return new Map();
}

/** The outputs as they are now, those plugged in or changed a moment ago too. */
export async function currentOutputs(connection: Connection): Promise<WaylandOutput[]> {
  const known = connection.once(createKnown);
  for (let settled = false; !settled; ) {
    await connection.sync();
    settled = true;
    for (const [id, { output, layout }] of known) {
      if (connection.globals.has(id)) continue;
      known.delete(id);
      layout[Symbol.dispose]();
      output.object[Symbol.dispose]();
    }
    for (const global of connection.globals.values()) {
      if (global.name !== "wl_output" || known.has(global.id)) continue;
      known.set(global.id, track(connection, global));
      settled = false;
    }
    // Another caller may have bound an output whose description is still on its way.
    if (settled && known.values().some(({ output }) => output.box.width === 0)) await connection.sync();
  }
  return [...known.values()].map(({ output }) => output).filter(({ box }) => box.width > 0 && box.height > 0);
}

function track(connection: Connection, global: Global): { output: WaylandOutput; layout: Disposable } {
  const manager = connection.global("zxdg_output_manager_v1");
  const output: WaylandOutput = {
    object: connection.bind("wl_output", global),
    name: "",
    description: "",
    box: { x: 0, y: 0, width: 0, height: 0 },
    transform: "normal",
    mode: { width: 0, height: 0, refreshHz: 0 },
  };
  output.object.on({
    geometry: (_x, _y, _width, _height, _subpixel, _make, _model, transform) => {
      output.transform = TRANSFORMS[transform] ?? "normal";
    },
    mode: (flags, width, height, millihertz) => {
      if (flags & CURRENT_MODE) output.mode = { width, height, refreshHz: millihertz / 1000 };
    },
  });
  const layout = manager.request("get_xdg_output", output.object).on({
    logical_position: (x, y) => Object.assign(output, { box: { ...output.box, x, y } }),
    logical_size: (width, height) => Object.assign(output, { box: { ...output.box, width, height } }),
    name: (name) => Object.assign(output, { name }),
    description: (description) => Object.assign(output, { description }),
  });
  return { output, layout };
}

/** Pixels to a layout unit. `wl_output.scale` would hide a fractional one. */
export function scaleOf({ box, mode }: WaylandOutput): number {
  return Math.max(mode.width, mode.height) / Math.max(box.width, box.height);
}
