import { Failure } from "../../base/failure";
import type { Compositor, CompositorLink } from "../../desktop/compositor";
import { listActions, parseAction } from "./actions";
import { dispatch, step } from "./dispatch";
import { Layouts } from "./layouts";
import { hyprlandQueries } from "./queries";
import { HyprlandSockets } from "./sockets";
import {
  closeStep,
  focus,
  killStep,
  locate,
  place,
  resize,
  setFloating,
  setFullscreen,
  setPinned,
  swap,
} from "./windows";
import { moveToWorkspace, switchWorkspace } from "./workspaces";

export function createHyprland({ socketPath }: CompositorLink): Compositor {
  const sockets = new HyprlandSockets(socketPath);
  const layouts = new Layouts(sockets);
  const noOverview = (): Promise<never> => Promise.reject(new Failure("Hyprland has no overview. Nothing was done."));
  return {
    name: "Hyprland",
    ...hyprlandQueries(sockets),
    // The raw form, since the other reads a leading bracket as window rules.
    spawn: (command) => dispatch(sockets, step(`execr ${command}`, "exec_raw", command)),
    focus: (window, warpPointer) => focus(sockets, window, warpPointer),
    close: async (window) => dispatch(sockets, closeStep((await locate(sockets, window)).window)),
    kill: async (window) => dispatch(sockets, killStep((await locate(sockets, window)).client)),
    setFloating: (window, floating) => setFloating(sockets, window, floating),
    setFullscreen: (window, fullscreen) => setFullscreen(sockets, window, fullscreen),
    setPinned: (window, pinned) => setPinned(sockets, window, pinned),
    resize: (window, edge, delta) => resize(sockets, window, edge, delta),
    place: (window, box, output) => place(sockets, window, box, output),
    async swap(first, second) {
      await swap(sockets, first, second);
      layouts.swapped(first, second);
    },
    switchWorkspace: (target) => switchWorkspace(sockets, target),
    moveToWorkspace: (window, target) => moveToWorkspace(sockets, window, target),
    setLayout: (mode) => layouts.select(mode),
    tile: (workspace, arrangement) => layouts.tile(workspace, arrangement),
    overviewOpen: noOverview,
    setOverview: noOverview,
    parseAction: (text) => parseAction(sockets, text),
    listActions: () => listActions(sockets),
    [Symbol.dispose]: () => layouts[Symbol.dispose](),
  };
}
