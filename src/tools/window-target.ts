import * as v from "valibot";
import type { Desktop } from "../desktop/desktop";
import type { Window } from "../desktop/model";
import { selectWindow, type WindowTarget } from "../desktop/targets";
import { described, name } from "./schemas";
import type { Call } from "./tool";

/** Schema entries that choose a window. */
export const windowTarget = {
  window_id: v.optional(described(name, "Id or self")),
  match: v.optional(described(name, "Part of app id or title")),
};

export interface Targeted {
  desktop: Desktop;
  window: Window;
  /** All windows, from the same query. */
  windows: Window[];
}

export async function targetWindow(call: Call, target: WindowTarget): Promise<Targeted> {
  const desktop = await call.desktop();
  const windows = await desktop.compositor.windows();
  return { desktop, window: selectWindow(desktop, windows, target), windows };
}
