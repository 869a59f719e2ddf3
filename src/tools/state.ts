import * as v from "valibot";
import { Failure, quoted } from "../base/failure";
import { sameBox } from "../base/geometry";
import type { Compositor } from "../desktop/compositor";
import type { Layer, Output, Window, Workspace } from "../desktop/model";
import { shownPart } from "../desktop/scene";
import { count, described, flag, name } from "./schemas";
import { defineTool, type Tool } from "./tool";

const reading = { profile: "read-only", effect: "read" } as const;

function onScreen(window: Window, outputs: Output[]): string {
  const shown = shownPart(window, outputs);
  if (!shown) return window.visible ? "scrolled_out_of_view" : "hidden";
  return sameBox(shown, window.box) ? "fully" : "partly";
}

function briefWindow(window: Window, outputs: Output[]): object {
  const { id, appId, title, output, workspaceId, visible, floating, fullscreen, minimized, box, hasKeyboard } = window;
  return {
    id,
    app_id: appId,
    title,
    output: output ?? "",
    workspace: workspaceId ?? "",
    visible,
    floating,
    fullscreen,
    minimized,
    x: box.x,
    y: box.y,
    w: box.width,
    h: box.height,
    has_keyboard_focus: hasKeyboard,
    on_screen: onScreen(window, outputs),
  };
}

function briefWorkspace({ raw: _, ...workspace }: Workspace): object {
  return workspace;
}

function briefOutput({
  name,
  description,
  enabled,
  focused,
  box,
  scale,
  transform,
  mode,
  activeWorkspaceId,
}: Output): object {
  return {
    name,
    description,
    enabled,
    focused,
    position: { x: box.x, y: box.y },
    logical_size: { width: box.width, height: box.height },
    scale,
    transform,
    active_workspace: activeWorkspaceId ?? "",
    mode: mode ? `${mode.width}x${mode.height}@${mode.refreshHz.toFixed(2)}Hz` : null,
  };
}

function briefLayer({ namespace, layer, output, mapped, box, hasKeyboard }: Layer): object {
  return {
    namespace,
    layer,
    output,
    mapped,
    x: box?.x,
    y: box?.y,
    w: box?.width,
    h: box?.height,
    focused: hasKeyboard,
  };
}

/** With `detail`, the compositor's own fields too. Ids stay the strings that the other tools take. */
function shown<Item extends { raw: unknown }>(item: Item, brief: object, detail: boolean | undefined): object {
  return detail ? { ...brief, ...Object(item.raw), ...("id" in item && { id: item.id }) } : brief;
}

function listTool<Item extends { raw: unknown }>(
  name: string,
  description: string,
  query: (compositor: Compositor) => Promise<Item[]>,
  brief: (item: Item) => object,
): Tool {
  return defineTool({
    name,
    description,
    ...reading,
    input: { detail: flag },
    async run({ detail }, call) {
      const items = await query((await call.desktop()).compositor);
      return JSON.stringify(items.map((item) => shown(item, brief(item), detail)));
    },
  });
}

async function workspaceIds(compositor: Compositor, wanted: string): Promise<string[]> {
  const named = ({ id, name, index }: Workspace): boolean => [id, name, String(index)].includes(wanted);
  return (await compositor.workspaces()).filter(named).map(({ id }) => id);
}

export const stateTools: Tool[] = [
  defineTool({
    name: "list_windows",
    description: "List windows with ids, boxes and focus, most recently used first. Filters combine.",
    ...reading,
    input: {
      detail: flag,
      workspace: v.optional(described(name, "Position, name or id")),
      output: v.optional(name),
      app_id: v.optional(name),
      pid: v.optional(count),
    },
    async run({ detail, workspace, output, app_id, pid }, call) {
      const { compositor } = await call.desktop();
      const [windows, outputs] = await Promise.all([compositor.windows(), compositor.outputs()]);
      if (output && !outputs.some(({ name }) => name === output)) {
        throw new Failure(
          `There is no output ${quoted(output)}. Outputs: ${outputs.map(({ name }) => name).join(", ")}.`,
        );
      }
      const workspaces = workspace && (await workspaceIds(compositor, workspace));
      const matching = windows.filter(
        (window) =>
          (!workspaces || workspaces.includes(window.workspaceId ?? "")) &&
          (!output || window.output === output) &&
          (!app_id || window.appId.toLowerCase() === app_id.toLowerCase()) &&
          (pid === undefined || window.pid === pid),
      );
      return JSON.stringify(matching.map((window) => shown(window, briefWindow(window, outputs), detail)));
    },
  }),
  defineTool({
    name: "get_active_window",
    description: "The window that has the keyboard, or null.",
    ...reading,
    input: { detail: flag },
    async run({ detail }, call) {
      const { compositor } = await call.desktop();
      const [windows, outputs] = await Promise.all([compositor.windows(), compositor.outputs()]);
      const window = windows.find(({ hasKeyboard }) => hasKeyboard);
      return JSON.stringify(window ? shown(window, briefWindow(window, outputs), detail) : null);
    },
  }),
  listTool("list_workspaces", "List workspaces by output.", (compositor) => compositor.workspaces(), briefWorkspace),
  listTool(
    "list_outputs",
    "List monitors with position, size and scale.",
    (compositor) => compositor.outputs(),
    briefOutput,
  ),
  listTool(
    "list_layers",
    "List panels, launchers and other layer surfaces.",
    (compositor) => compositor.layers(),
    briefLayer,
  ),
];
