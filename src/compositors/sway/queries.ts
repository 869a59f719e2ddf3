import * as v from "valibot";
import { Failure } from "../../base/failure";
import { TRANSFORMS, type Transform } from "../../base/geometry";
import type { Queries } from "../../desktop/compositor";
import type { Layer, Output, Workspace } from "../../desktop/model";
import { SwayIpc } from "./ipc";
import { Rect, readTree, windowsIn } from "./tree";

const Workspaces = v.array(
  v.object({
    name: v.string(),
    num: v.number(),
    output: v.string(),
    visible: v.boolean(),
    focused: v.boolean(),
    layout: v.string(),
    rect: Rect,
  }),
);

const Surface = v.object({
  namespace: v.string(),
  layer: v.picklist(["background", "bottom", "top", "overlay"]),
  extent: Rect,
});

const Outputs = v.array(
  v.object({
    name: v.string(),
    make: v.nullish(v.string()),
    model: v.nullish(v.string()),
    serial: v.nullish(v.string()),
    active: v.boolean(),
    dpms: v.optional(v.boolean()),
    focused: v.optional(v.boolean()),
    rect: v.optional(Rect),
    scale: v.optional(v.number()),
    transform: v.optional(v.picklist(TRANSFORMS)),
    current_mode: v.optional(v.object({ width: v.number(), height: v.number(), refresh: v.number() })),
    layer_shell_surfaces: v.optional(v.array(Surface)),
  }),
);

/** sway names rotations clockwise, and Wayland anticlockwise. */
const WAYLAND_TRANSFORMS: Partial<Record<Transform, Transform>> = {
  "90": "270",
  "270": "90",
  "flipped-90": "flipped-270",
  "flipped-270": "flipped-90",
};

export function swayQueries(ipc: SwayIpc, socketPath: string): Queries {
  return {
    windows: async () => windowsIn(await readTree(ipc)),
    workspaces: () => workspaces(ipc),
    outputs: () => outputs(ipc),
    layers: () => layers(ipc),
    locked: async () => undefined,
    watch: (changed) => subscribe(new SwayIpc(socketPath, changed)),
    async health() {
      const { human_readable: version } = await ipc.request("version", v.object({ human_readable: v.string() }));
      return { dialect: `i3 IPC, version ${version}`, configErrors: [] };
    },
  };
}

async function workspaces(ipc: SwayIpc): Promise<Workspace[]> {
  return (await ipc.request("workspaces", Workspaces)).map((raw) => ({
    // Names are unique, and the number that sway calls an id would pass for a workspace's own.
    id: raw.name,
    name: raw.name,
    index: raw.num >= 0 ? raw.num : undefined,
    output: raw.output,
    active: raw.visible,
    focused: raw.focused,
    layout: raw.layout,
    raw,
  }));
}

async function outputs(ipc: SwayIpc): Promise<Output[]> {
  const [all, spaces] = await Promise.all([ipc.request("outputs", Outputs), ipc.request("workspaces", Workspaces)]);
  return all.map((raw) => {
    const { rect: box = { x: 0, y: 0, width: 0, height: 0 }, transform = "normal", current_mode: mode } = raw;
    const shown = spaces.find(({ output, visible }) => visible && output === raw.name);
    return {
      name: raw.name,
      description: [raw.make, raw.model, raw.serial].filter(Boolean).join(" "),
      enabled: raw.active,
      powered: raw.dpms,
      focused: raw.focused ?? false,
      box,
      usable: shown?.rect ?? box,
      scale: raw.scale && raw.scale > 0 ? raw.scale : 1,
      transform: WAYLAND_TRANSFORMS[transform] ?? transform,
      mode: mode && { width: mode.width, height: mode.height, refreshHz: mode.refresh / 1000 },
      activeWorkspaceId: shown?.name,
      raw,
    };
  });
}

/** SwayFX lists them; sway itself does not. */
async function layers(ipc: SwayIpc): Promise<Layer[]> {
  const all = await ipc.request("outputs", Outputs);
  if (!all.some((output) => output.layer_shell_surfaces)) {
    throw new Failure("This build of sway does not report panels and other layers. A screenshot shows them.");
  }
  return all.flatMap(({ name, rect, layer_shell_surfaces: surfaces = [] }) =>
    surfaces.map((raw) => ({
      namespace: raw.namespace,
      layer: raw.layer,
      output: name,
      mapped: true,
      box: rect && { ...raw.extent, x: rect.x + raw.extent.x, y: rect.y + raw.extent.y },
      raw,
    })),
  );
}

/** sway cannot unsubscribe, so each watch has its own connection and nothing wakes us while idle. */
async function subscribe(events: SwayIpc): Promise<Disposable> {
  try {
    await events.request("subscribe", v.object({ success: v.literal(true) }), '["window","workspace"]');
    return events;
  } catch (error) {
    events[Symbol.dispose]();
    throw error;
  }
}
