import * as v from "valibot";
import { Failure, quoted } from "../../base/failure";
import type { HyprlandSockets } from "./sockets";

const Pair = v.tuple([v.number(), v.number()]);

/** 0.57 identifies a workspace by `address` and keeps `id` for numbered ones. Before, the others had negative ids. */
const WorkspaceRef = v.object({ id: v.nullish(v.number()), address: v.optional(v.string()), name: v.string() });

const Client = v.object({
  address: v.pipe(v.string(), v.regex(/^0x[0-9a-f]+$/)),
  stableId: v.string(),
  class: v.string(),
  title: v.string(),
  pid: v.number(),
  at: Pair,
  size: Pair,
  workspace: WorkspaceRef,
  monitor: v.number(),
  acceptsInput: v.boolean(),
  floating: v.boolean(),
  pinned: v.boolean(),
  fullscreen: v.number(),
  xwayland: v.boolean(),
  focusHistoryID: v.number(),
});

const Monitor = v.object({
  id: v.number(),
  name: v.string(),
  description: v.string(),
  x: v.number(),
  y: v.number(),
  width: v.number(),
  height: v.number(),
  refreshRate: v.number(),
  scale: v.number(),
  transform: v.number(),
  reserved: v.tuple([v.number(), v.number(), v.number(), v.number()]),
  activeWorkspace: WorkspaceRef,
  specialWorkspace: WorkspaceRef,
  focused: v.boolean(),
  disabled: v.boolean(),
  dpmsStatus: v.boolean(),
  mirrorOf: v.string(),
});

const LayerSurface = v.object({
  address: v.string(),
  namespace: v.string(),
  pid: v.number(),
  x: v.number(),
  y: v.number(),
  w: v.number(),
  h: v.number(),
});

const REPLIES = {
  status: v.object({ configProvider: v.string() }),
  version: v.object({ version: v.string() }),
  configerrors: v.array(v.string()),
  clients: v.array(Client),
  activewindow: v.object({ address: v.optional(v.string()) }),
  "monitors all": v.array(Monitor),
  workspaces: v.array(v.object({ ...WorkspaceRef.entries, monitor: v.string(), tiledLayout: v.string() })),
  workspacerules: v.array(v.object({ workspaceString: v.string(), monitor: v.optional(v.string()) })),
  layers: v.record(v.string(), v.object({ levels: v.record(v.string(), v.array(LayerSurface)) })),
  animations: v.looseTuple([
    v.array(v.object({ name: v.string(), overridden: v.boolean(), enabled: v.boolean(), speed: v.number() })),
  ]),
  // A classic config holds its switches as integers.
  "getoption animations:enabled": v.object({ bool: v.optional(v.boolean()), int: v.optional(v.number()) }),
  locked: v.object({ locked: v.boolean() }),
};

export type Query = keyof typeof REPLIES;
export type Reply<Name extends Query> = v.InferOutput<(typeof REPLIES)[Name]>;
export type Client = v.InferOutput<typeof Client>;
export type Monitor = v.InferOutput<typeof Monitor>;
export type WorkspaceRef = v.InferOutput<typeof WorkspaceRef>;

/** Asks in one batch, so the replies show one moment. They are checked, not copied, and keep their other fields. */
export async function query<const Names extends Query[]>(
  sockets: HyprlandSockets,
  ...names: Names
): Promise<{ [Index in keyof Names]: Reply<Names[Index]> }> {
  const replies = (await sockets.request(`[[BATCH]]${names.map((name) => `j/${name}`).join(";")}`)).split(/\n{3,}/);
  return names.map((name, index) => checked(name, replies[index] ?? "")) as never;
}

function checked(name: Query, text: string): unknown {
  try {
    const reply: unknown = JSON.parse(text);
    v.assert(REPLIES[name], reply);
    return reply;
  } catch (error) {
    const reason = v.isValiError(error) ? `${v.getDotPath(error.issues[0])}: ${error.message}` : text;
    throw new Failure(`Hyprland's ${name} reply was not understood (0.55 or later is needed): ${quoted(reason, 300)}.`);
  }
}

export function workspaceId({ address, id }: WorkspaceRef): string {
  return address ?? String(id);
}

export function workspaceNumber({ id }: WorkspaceRef): number | undefined {
  return id && id > 0 ? id : undefined;
}

/** What names this workspace in a dispatcher or a rule. */
export function workspaceSelector(workspace: WorkspaceRef): string {
  return String(workspaceNumber(workspace) ?? namedSelector(workspace.address ?? workspace.name));
}

/** The prefix keeps a name such as `previous` or `+1` from being read as a movement. */
export function namedSelector(name: string): string {
  return name.startsWith("special:") ? name : `name:${name}`;
}

/** An open special workspace lies over the ordinary one and takes its input. */
export function frontWorkspace({ specialWorkspace, activeWorkspace }: Monitor): WorkspaceRef {
  return specialWorkspace.name ? specialWorkspace : activeWorkspace;
}
