import type { Compositor, CompositorLink } from "../../desktop/compositor";
import { umbrielControls } from "./controls";
import { UmbrielIpc } from "./ipc";
import { UmbrielState, umbrielQueries } from "./state";

export function createUmbriel(link: CompositorLink): Compositor {
  const ipc = new UmbrielIpc(link.socketPath);
  const state = new UmbrielState(ipc, link);
  return {
    name: "Umbriel",
    ...umbrielQueries(ipc, state),
    ...umbrielControls(ipc, state, link),
    // Each request and subscription has a connection of its own.
    [Symbol.dispose]() {},
  };
}
