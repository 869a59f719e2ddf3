import type { Compositor, CompositorLink } from "../../desktop/compositor";
import { swayControls } from "./controls";
import { SwayIpc } from "./ipc";
import { swayQueries } from "./queries";

export function createSway({ socketPath }: CompositorLink): Compositor {
  const ipc = new SwayIpc(socketPath);
  const queries = swayQueries(ipc, socketPath);
  return {
    name: "sway",
    ...queries,
    ...swayControls(ipc, queries),
    [Symbol.dispose]: () => ipc[Symbol.dispose](),
  };
}
