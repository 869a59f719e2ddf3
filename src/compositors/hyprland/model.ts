import { type Box, TRANSFORMS } from "../../base/geometry";
import type { Output, Window, Workspace } from "../../desktop/model";
import { GRID_LAYOUT_PREFIX } from "./layouts";
import { type Client, frontWorkspace, type Monitor, type Reply, workspaceId, workspaceNumber } from "./replies";

const FULLSCREEN = 2;

export function clientBox({ at: [x, y], size: [width, height] }: Client): Box {
  return { x, y, width, height };
}

export function toWindows(clients: Client[], monitors: Monitor[], keyboardAddress: string | undefined): Window[] {
  const recency = ({ focusHistoryID }: Client): number => (focusHistoryID < 0 ? clients.length : focusHistoryID);
  return clients
    .toSorted((a, b) => recency(a) - recency(b))
    .map((client) => {
      const monitor = monitors.find(({ id }) => id === client.monitor);
      const workspace = workspaceId(client.workspace);
      const shown = monitor !== undefined && (client.pinned || workspace === workspaceId(frontWorkspace(monitor)));
      return {
        id: client.stableId,
        appId: client.class,
        title: client.title,
        pid: client.pid > 0 ? client.pid : undefined,
        output: monitor?.name,
        workspaceId: workspace,
        box: clientBox(client),
        // `visible` in the reply follows the fade animation; this does not, and is false behind a tab.
        visible: shown && client.acceptsInput,
        floating: client.floating,
        fullscreen: client.fullscreen >= FULLSCREEN,
        minimized: false,
        pinned: client.pinned,
        hasKeyboard: client.address === keyboardAddress,
        xwayland: client.xwayland,
        captureId: client.stableId,
        raw: client,
      };
    });
}

export function toWorkspaces(workspaces: Reply<"workspaces">, monitors: Monitor[]): Workspace[] {
  const order = ({ index }: Workspace): number => index ?? Number.MAX_SAFE_INTEGER;
  return workspaces
    .map((workspace) => {
      const id = workspaceId(workspace);
      const monitor = monitors.find(({ name }) => name === workspace.monitor);
      const inFront = monitor !== undefined && id === workspaceId(frontWorkspace(monitor));
      return {
        id,
        name: workspace.name,
        index: workspaceNumber(workspace),
        output: workspace.monitor,
        active: inFront,
        focused: inFront && monitor.focused,
        layout: workspace.tiledLayout.startsWith(GRID_LAYOUT_PREFIX) ? "arranged" : workspace.tiledLayout,
        raw: workspace,
      };
    })
    .sort((a, b) => order(a) - order(b));
}

export function toOutput(monitor: Monitor): Output {
  const scale = exactScale(monitor);
  const [across, down] = monitor.transform % 2 ? [monitor.height, monitor.width] : [monitor.width, monitor.height];
  const box = { x: monitor.x, y: monitor.y, width: Math.round(across / scale), height: Math.round(down / scale) };
  const [left, top, right, bottom] = monitor.reserved;
  // A mirror has no place of its own in the layout.
  const enabled = !monitor.disabled && monitor.mirrorOf === "none";
  return {
    name: monitor.name,
    description: monitor.description,
    enabled,
    focused: monitor.focused,
    box,
    usable: { x: box.x + left, y: box.y + top, width: box.width - left - right, height: box.height - top - bottom },
    scale,
    transform: TRANSFORMS[monitor.transform] ?? "normal",
    mode: { width: monitor.width, height: monitor.height, refreshHz: monitor.refreshRate },
    activeWorkspaceId: enabled ? workspaceId(frontWorkspace(monitor)) : undefined,
    powered: monitor.dpmsStatus,
    raw: monitor,
  };
}

/** The reply may round the scale to two decimals. Hyprland picks one that divides the mode, in 120ths if need be. */
function exactScale({ scale, width, height }: Monitor): number {
  const divides = (candidate: number): boolean =>
    [width, height].every((pixels) => Math.abs(pixels / candidate - Math.round(pixels / candidate)) < 1e-6);
  const near = [Math.floor(scale * 120) / 120, Math.ceil(scale * 120) / 120];
  return [scale, ...near].find(divides) ?? (scale || 1);
}
