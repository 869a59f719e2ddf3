import type { Compositor, CompositorLink } from "../../desktop/compositor";
import { swayControls } from "./controls";
import { SwayIpc } from "./ipc";
import { swayQueries } from "./queries";

export function createSway({ socketPath }: CompositorLink): Compositor {
  const ipc = new SwayIpc(socketPath);
  return {
    name: "sway",
    ...swayQueries(ipc, socketPath),
    ...swayControls(ipc),
    [Symbol.dispose]: () => ipc[Symbol.dispose](),
  };
}
