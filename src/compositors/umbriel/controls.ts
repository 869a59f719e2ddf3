import { Failure, quoted } from "../../base/failure";
import type { Environment } from "../../base/program";
import { Semaphore } from "../../base/semaphore";
import type { Queries } from "../../desktop/compositor";
import type { Controls, Edge } from "../../desktop/controls";
import type { Window } from "../../desktop/model";
import { Aim } from "./aim";
import { Arranger } from "./arrange";
import { parseActionHelp, umbrielMsg } from "./help";
import { tooOld, type UmbrielIpc } from "./ipc";
import { OverviewState, parseReply } from "./replies";
import type { UmbrielState } from "./state";
import { TileSwap } from "./swap";
import { userAction } from "./user-action";

const LAYOUTS = ["scrolling", "dwindle", "master", "stacking"];

/** The action that moves one edge, and the one that older builds have in its place. */
const RESIZES: Record<Edge, [string, string]> = {
  left: ["window-modify-width-left", "window-modify-width"],
  right: ["window-modify-width-right", "window-modify-width"],
  up: ["window-modify-height-up", "window-modify-height"],
  down: ["window-modify-height-down", "window-modify-height"],
};

export function umbrielControls(
  ipc: UmbrielIpc,
  state: UmbrielState,
  env: Environment,
  warp: (window: Window) => Promise<void>,
): Controls & Pick<Queries, "readyForKeys"> {
  const aim = new Aim(ipc, state);
  const arranger = new Arranger(ipc, state, aim);
  const turn = new Semaphore();

  /** Nothing else of ours may move the focus between aiming and acting. */
  function alone<Args extends unknown[], Result>(
    job: (...args: Args) => Promise<Result>,
  ): (...args: Args) => Promise<Result> {
    return (...args) => turn.run(() => job(...args));
  }

  async function focus(window: Window, warpPointer: boolean): Promise<void> {
    if (warpPointer && (await ipc.tryAct("window-focus-warp", idOf(window)))) return;
    await ipc.act("window-focus", idOf(window));
    if (warpPointer) await warp(window);
  }

  async function setFloating(window: Window, floating: boolean): Promise<void> {
    const now = await aim.current(window);
    if (now.floating === floating) return;
    // Given a dialog's id, Umbriel may act on its parent.
    if (!now.parent && (await ipc.tryAct("window-toggle-floating", idOf(window)))) return;
    await aim.at(window);
    await ipc.act("window-toggle-floating");
  }

  async function toggle(window: Window, field: "fullscreen" | "pinned", wanted: boolean): Promise<void> {
    if (window[field] === undefined) throw tooOld(`tell whether a window is ${field}`);
    if (window[field] === wanted) return;
    const now = await aim.at(window);
    if (now[field] !== wanted) await ipc.act(`window-toggle-${field}`);
  }

  async function swap(first: Window, second: Window): Promise<void> {
    const { workspaceId, floating } = first;
    if (!workspaceId || workspaceId !== second.workspaceId || floating !== second.floating) {
      throw new Failure("Umbriel swaps only two tiled or two floating windows of one workspace. Nothing was done.");
    }
    if (floating) await arranger.swapFloating(first, second);
    else await new TileSwap(ipc, state, aim, workspaceId).run(first, second);
  }

  async function setLayout(mode: string): Promise<string> {
    const layout = mode === "floating" ? "stacking" : mode;
    if (!LAYOUTS.includes(layout)) {
      throw new Failure(`Umbriel has no layout ${quoted(mode)}. Nothing was done. It has ${LAYOUTS.join(", ")}.`);
    }
    const all = await state.workspaces();
    const focused = await state.focusedAmong(all);
    if (focused) await aim.show(focused, all);
    for (const name of layout === "stacking" ? [layout, "floating"] : [layout]) {
      if (await ipc.tryAct("workspace-set-layout", { layout: name })) return layout;
    }
    throw tooOld(`use the ${layout} layout`);
  }

  return {
    spawn: (command) => ipc.act("spawn", { command }),
    focus: alone(focus),
    async readyForKeys(window) {
      // An early build moves the keys to a focused window only if the seat had a keyboard at that moment.
      if (await ipc.isEarly()) await ipc.act("window-focus", idOf(window));
    },
    close: async (window) => ipc.act("window-close", idOf(window)),
    async kill(window) {
      if (!(await ipc.tryAct("window-kill", idOf(window)))) throw tooOld("kill a window, only close it");
    },
    setFloating: alone(setFloating),
    setFullscreen: alone((window, fullscreen) => toggle(window, "fullscreen", fullscreen)),
    setPinned: alone((window, pinned) => toggle(window, "pinned", pinned)),
    resize: alone(async (window, edge, delta) => {
      await aim.at(window);
      for (const name of RESIZES[edge]) if (await ipc.tryAct(name, { delta })) return;
      throw tooOld(`move a window's ${edge} edge`);
    }),
    requirePlacing: (window) => arranger.requirePlacing(window),
    place: alone((window, box, output) => arranger.place(window, box, output)),
    swap: alone(swap),
    switchWorkspace: alone(async (target) => {
      const all = await state.workspaces();
      await aim.show(await aim.find(target, all), all);
    }),
    moveToWorkspace: alone(async (window, target) => {
      await aim.move(window, await aim.find(target, await state.workspaces()));
    }),
    setLayout: alone(setLayout),
    tile: alone((workspace, arrangement) => arranger.tile(workspace, arrangement)),
    overviewOpen: async () => parseReply(OverviewState, await ipc.snapshot(["overview"])).overview.open,
    setOverview: (open) => ipc.act(open ? "overview-open" : "overview-close"),
    async parseAction(text) {
      const action = await userAction(text, ipc, state, env);
      return { ...action, send: alone(action.send) };
    },
    listActions: async () => parseActionHelp(await umbrielMsg(["--help"], env)),
  };
}

/** Umbriel gives a window without a handle the id "", and takes a missing id for the focused window. */
function idOf({ id }: Window): { window: string } {
  if (!id) throw new Failure("Umbriel has no id for this window, so nothing was done.");
  return { window: id };
}
