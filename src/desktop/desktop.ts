import type { Environment } from "../base/program";
import type { Connection } from "../wayland/connection";
import type { Compositor } from "./compositor";

/** One running compositor, for as long as it runs: after a restart the session finds a new `Desktop`. */
export interface Desktop {
  /** Our environment with this desktop's display, runtime folder, bus and sockets filled in. */
  readonly env: Environment;
  readonly compositor: Compositor;
  readonly isPrivate: boolean;
  wayland(): Promise<Connection>;
  /** Starts a shell command on this desktop without waiting for it. */
  spawn(command: string): Promise<void>;
  /** What `create` returned for this desktop, made on first use. It is disposed with the desktop if it can be. */
  once<Part>(create: (desktop: Desktop) => Part): Part;
}
