import * as v from "valibot";
import { Failure } from "../../base/failure";
import type { Box } from "../../base/geometry";
import { type Window, windowText } from "../../desktop/model";
import type { SwayIpc } from "./ipc";

export const Rect = v.object({ x: v.number(), y: v.number(), width: v.number(), height: v.number() });

const nodeFields = {
  id: v.number(),
  type: v.string(),
  name: v.nullish(v.string()),
  layout: v.string(),
  focused: v.boolean(),
  focus: v.array(v.number()),
  rect: Rect,
  window_rect: Rect,
  deco_rect: Rect,
  border: v.string(),
  current_border_width: v.number(),
  sticky: v.optional(v.boolean()),
  fullscreen_mode: v.optional(v.number()),
  shell: v.nullish(v.string()),
  pid: v.nullish(v.number()),
  app_id: v.nullish(v.string()),
  visible: v.optional(v.boolean()),
  window_properties: v.optional(v.object({ class: v.nullish(v.string()) })),
  foreign_toplevel_identifier: v.nullish(v.string()),
};

export interface Node extends v.InferOutput<v.ObjectSchema<typeof nodeFields, undefined>> {
  nodes: Node[];
  floating_nodes: Node[];
}

const children = v.array(v.lazy(() => Tree));
const Tree: v.GenericSchema<Node> = v.object({ ...nodeFields, nodes: children, floating_nodes: children });

/** The hidden output that holds the scratchpad. */
const SCRATCHPAD_OUTPUT = "__i3";

/** A node, and the nodes above it from the root down: output, workspace, then containers. */
export interface Located {
  node: Node;
  above: Node[];
}

export function readTree(ipc: SwayIpc): Promise<Node> {
  return ipc.request("tree", Tree);
}

export async function locate(ipc: SwayIpc, window: Window): Promise<Located> {
  const located = descendants(await readTree(ipc)).find(({ node }) => String(node.id) === window.id);
  if (!located) throw new Failure(`The call stopped, because ${windowText(window)} has closed.`);
  return located;
}

/** Every node under `node`, most recently focused first. */
export function descendants(node: Node, above: Node[] = [], found: Located[] = []): Located[] {
  if (node.nodes.length + node.floating_nodes.length === 0) return found;
  const path = [...above, node];
  for (const child of byRecency(node)) {
    found.push({ node: child, above: path });
    descendants(child, path, found);
  }
  return found;
}

function byRecency({ nodes, floating_nodes: floating, focus }: Node): Node[] {
  const ranks = new Map(focus.map((id, rank) => [id, rank]));
  const rank = ({ id }: Node): number => ranks.get(id) ?? focus.length;
  // Focus that follows the pointer does not raise a window, so floating ones go by their stacking order instead.
  const backToFront = [...floating];
  return [...nodes, ...floating]
    .sort((a, b) => rank(a) - rank(b))
    .map((node) => (node.type === "floating_con" && backToFront.pop()) || node);
}

export function windowsIn(tree: Node): Window[] {
  return descendants(tree)
    .filter(({ node }) => node.shell)
    .map(toWindow);
}

function toWindow(located: Located): Window {
  const { node, above } = located;
  const [, output, workspace, ...containers] = above;
  const outermost = containers[0] ?? node;
  const minimized = output?.name === SCRATCHPAD_OUTPUT;
  return {
    id: String(node.id),
    appId: node.app_id ?? node.window_properties?.class ?? "",
    title: node.name ?? "",
    pid: node.pid && node.pid > 0 ? node.pid : undefined,
    output: minimized ? undefined : (output?.name ?? undefined),
    workspaceId: minimized ? undefined : (workspace?.name ?? undefined),
    box: contentBox(located),
    visible: node.visible ?? false,
    floating: outermost.type === "floating_con",
    fullscreen: Boolean(node.fullscreen_mode),
    minimized,
    pinned: outermost.type === "floating_con" && Boolean(outermost.sticky),
    hasKeyboard: node.focused,
    xwayland: node.shell === "xwayland",
    captureId: node.foreign_toplevel_identifier ?? undefined,
    raw: node,
  };
}

export function contentBox(located: Located): Box {
  const { rect, window_rect: content } = located.node;
  return { ...content, x: rect.x + content.x, y: rect.y + contentTop(located) };
}

/** `window_rect.y` goes by the border that is drawn, and the sizes by the one that is about to be. */
function contentTop({ node, above }: Located): number {
  const { rect, window_rect: content } = node;
  const borders = rect.height - content.height;
  if (borders <= 0) return borders;
  if (node.border === "none" || node.border === "csd") return borders - content.x;
  // Older sway counts a top border even where it draws none: in a tab, or at a hidden edge.
  const mayLackTop = /tabbed|stacked/.test(above.at(-1)?.layout ?? "") || rect.y === above[2]?.rect.y;
  return mayLackTop && borders < 2 * content.y ? 0 : content.y;
}
