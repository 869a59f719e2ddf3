import type { Environment } from "../base/program";
import type { Connection } from "../wayland/connection";
import type { Controls } from "./controls";
import type { Layer, Output, Window, Workspace } from "./model";

/** What an adapter is given. */
export interface CompositorLink {
  socketPath: string;
  env: Environment;
  /** The Wayland connection to the same compositor, made on first use. */
  wayland(): Promise<Connection>;
}

/** Time passes between any two queries, so their answers may disagree. Every call has a deadline. */
export interface Queries {
  /** Most recently focused first, so that among floating windows the front one comes first. */
  windows(): Promise<Window[]>;
  workspaces(): Promise<Workspace[]>;
  /** Disabled ones too. */
  outputs(): Promise<Output[]>;
  layers(): Promise<Layer[]>;
  /** Undefined where the compositor cannot tell. */
  locked(): Promise<boolean | undefined>;
  /** Resolves once subscribed. `changed` is only a prompt to query again, and some changes raise none. */
  watch(changed: () => void): Promise<Disposable>;
  /** Resolves once windows are drawn where `windows` says, on a compositor that animates them there. */
  settle?(signal?: AbortSignal): Promise<void>;
  /** For a compositor that must be told, once our keyboard is the seat's, to send keys to the focused window. */
  readyForKeys?(window: Window): Promise<void>;
  /** For `doctor`: the IPC dialect in a few words, and errors in the loaded config where the compositor reports them. */
  health(): Promise<{ dialect: string; configErrors: string[] }>;
}

export interface Compositor extends Queries, Controls, Disposable {
  readonly name: "Umbriel" | "Hyprland" | "sway";
}
