import * as v from "valibot";
import type { Window } from "../desktop/model";
import type { Scope } from "../desktop/windows/confirm";
import { selectWindow, type WindowTarget } from "../desktop/windows/targets";
import { described, name } from "./schemas";
import type { Call } from "./tool";

/** Schema entries that choose a window. */
export const windowTarget = {
  window_id: v.optional(described(name, "Id or self")),
  match: v.optional(described(name, "Part of app id or title")),
};

/** Schema entries that choose a workspace. */
export const workspaceTarget = {
  workspace: described(name, "Number, name or next_empty"),
  output: v.optional(name),
};

export interface Targeted extends Scope {
  window: Window;
  /** All windows, from the same query. */
  windows: Window[];
}

export async function scopeOf(call: Call): Promise<Scope> {
  return { desktop: await call.desktop(), signal: call.signal };
}

export async function targetWindow(call: Call, target: WindowTarget): Promise<Targeted> {
  const scope = await scopeOf(call);
  const windows = await scope.desktop.compositor.windows();
  return { ...scope, window: selectWindow(scope.desktop, windows, target), windows };
}
