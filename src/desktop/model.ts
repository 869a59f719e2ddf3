import { quoted } from "../base/failure";
import type { Box, Transform } from "../base/geometry";

// Boxes are in logical layout units. `raw` is the compositor's own object, which `detail` shows.

export interface Window {
  id: string;
  appId: string;
  title: string;
  pid?: number;
  output?: string;
  workspaceId?: string;
  /** The application's content, without the compositor's border or title bar. */
  box: Box;
  /** On a shown workspace, and not minimized or behind a tab. It may still be covered or scrolled away. */
  visible: boolean;
  floating: boolean;
  fullscreen: boolean;
  minimized: boolean;
  /** Undefined where the compositor does not say. */
  pinned?: boolean;
  /** Keys reach it now: false for every window while a launcher, the overview or the lock screen has them. */
  hasKeyboard: boolean;
  xwayland: boolean;
  /** Its `ext_foreign_toplevel_handle_v1` identifier. */
  captureId?: string;
  raw: unknown;
}

export interface Workspace {
  id: string;
  name: string;
  /** What selects it by number: its position on its output from 1 (Umbriel), or its own number (sway, Hyprland). */
  index?: number;
  output: string;
  /** Shown on its output. */
  active: boolean;
  /** The one that actions apply to. */
  focused: boolean;
  layout?: string;
  raw: unknown;
}

export interface Output {
  name: string;
  description: string;
  enabled: boolean;
  focused: boolean;
  box: Box;
  /** `box` without panels. */
  usable: Box;
  scale: number;
  transform: Transform;
  mode?: { width: number; height: number; refreshHz: number };
  activeWorkspaceId?: string;
  /** False while the screen is off to save power. Undefined where the compositor does not say. */
  powered?: boolean;
  raw: unknown;
}

export interface Layer {
  namespace: string;
  layer: "background" | "bottom" | "top" | "overlay";
  output: string;
  mapped: boolean;
  box?: Box;
  hasKeyboard?: boolean;
  raw: unknown;
}

export function windowText(window: Window | undefined): string {
  return window ? `window ${window.id} (${quoted(window.appId)}, ${quoted(window.title)})` : "no window";
}
