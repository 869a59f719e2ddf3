import type { Compositor, CompositorLink } from "../../desktop/compositor";
import { Motion } from "../motion";
import { umbrielControls } from "./controls";
import { UmbrielIpc } from "./ipc";
import { umbrielQueries } from "./queries";
import { UmbrielState } from "./state";
import { warpPointer } from "./warp";

export function createUmbriel(link: CompositorLink): Compositor {
  const motion = new Motion();
  const ipc = new UmbrielIpc(link.socketPath, () => motion.acted());
  const state = new UmbrielState(ipc, link);
  const queries = umbrielQueries(ipc, state, motion);
  return {
    name: "Umbriel",
    ...queries,
    ...umbrielControls(ipc, state, link.env, (window) => warpPointer(window, queries, link)),
    // Each request and subscription has a connection of its own.
    [Symbol.dispose]() {},
  };
}
