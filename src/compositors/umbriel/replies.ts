import * as v from "valibot";
import { Failure } from "../../base/failure";
import { TRANSFORMS } from "../../base/geometry";

// What later builds added is optional. Unknown fields are kept, for `detail`.

const flag = v.optional(v.boolean());
const text = v.optional(v.string());
const count = v.optional(v.number());
const point = { x: v.number(), y: v.number() };
const size = { width: v.number(), height: v.number() };

export const WindowReply = v.looseObject({
  id: v.string(),
  app_id: v.string(),
  title: v.string(),
  workspace: v.string(),
  /** The seat's window. */
  active: v.boolean(),
  /** The window that its own workspace remembers, and that most actions hit. */
  focused: v.boolean(),
  floating: v.boolean(),
  xwayland: v.boolean(),
  ...point,
  w: v.number(),
  h: v.number(),
  pid: count,
  output: text,
  parent: text,
  visible: flag,
  fullscreen: flag,
  minimized: flag,
  pinned: flag,
  column: count,
});
export type WindowReply = v.InferOutput<typeof WindowReply>;

export const WorkspaceReply = v.looseObject({
  id: v.string(),
  name: v.string(),
  index: v.number(),
  output: v.string(),
  active: v.boolean(),
  /** Active, and on the output under the pointer. Undefined when it was not Umbriel's socket that answered. */
  focused: flag,
  layout: text,
  /** Builds that report this also tell a position from a name. */
  named: flag,
});
export type WorkspaceReply = v.InferOutput<typeof WorkspaceReply>;

export const OutputReply = v.looseObject({
  name: v.string(),
  description: text,
  config_name: v.nullish(v.string()),
  enabled: v.boolean(),
  powered: flag,
  focused: v.boolean(),
  active_workspace: text,
  position: v.object(point),
  logical_size: v.object(size),
  usable_area: v.optional(v.object({ ...point, ...size })),
  scale: v.number(),
  transform: v.picklist(TRANSFORMS),
  modes: v.array(v.looseObject({ ...size, refresh_mhz: v.number(), current: v.boolean() })),
});
export type OutputReply = v.InferOutput<typeof OutputReply>;

export const LayerReply = v.looseObject({
  layer: v.picklist(["background", "bottom", "top", "overlay"]),
  namespace: v.string(),
  output: v.string(),
  mapped: v.boolean(),
  x: count,
  y: count,
  w: count,
  h: count,
  focused: flag,
});
export type LayerReply = v.InferOutput<typeof LayerReply>;

export const OverviewState = v.object({ overview: v.object({ open: v.boolean() }) });

export const WindowsState = v.object({
  ...OverviewState.entries,
  windows: v.array(WindowReply),
  layers: v.optional(v.array(LayerReply), []),
});

export function parseReply<Schema extends v.GenericSchema>(schema: Schema, reply: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, reply, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Failure(
    `Umbriel's reply is not as expected at ${v.getDotPath(issue) ?? "its top"} (wanted ${issue.expected}). ` +
      "Its IPC may have changed: try `umbriel-mcp update`.",
  );
}
