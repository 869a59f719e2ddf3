import type { WaylandObject } from "../../native/wayland";
import type { Connection } from "./connection";
import type { WaylandOutput } from "./outputs";

const ACTIVE = 1;

export interface WaylandWorkspace {
  id: string;
  name: string;
  /** Its position on its output, from 1. */
  index: number;
  output: string;
  active: boolean;
}

type Handle = WaylandObject<"ext_workspace_handle_v1">;

interface Tracked extends Omit<WaylandWorkspace, "output"> {
  group?: Set<WaylandObject<"wl_output">>;
}

/** The workspaces of `outputs`, in their order and then by position. */
export async function currentWorkspaces(
  connection: Connection,
  outputs: readonly WaylandOutput[],
): Promise<WaylandWorkspace[]> {
  const tracked = connection.once(track);
  await connection.sync();
  const ordered = [...tracked.values()].sort((a, b) => a.index - b.index);
  return outputs.flatMap((output) =>
    ordered
      .filter(({ group }) => group?.has(output.object))
      .map(({ id, name, index, active }) => ({ id, name, index, output: output.name, active })),
  );
}

function track(connection: Connection): Map<Handle, Tracked> {
  const tracked = new Map<Handle, Tracked>();
  const update = (handle: Handle, change: Partial<Tracked>): void =>
    void Object.assign(tracked.get(handle) ?? {}, change);
  connection.global("ext_workspace_manager_v1").on({
    workspace_group(object) {
      const group: Tracked["group"] = new Set();
      object.on({
        output_enter: (output) => void group.add(output),
        output_leave: (output) => void group.delete(output),
        workspace_enter: (handle) => update(handle, { group }),
        workspace_leave: (handle) => update(handle, { group: undefined }),
        removed: () => object[Symbol.dispose](),
      });
    },
    workspace(handle) {
      tracked.set(handle, { id: "", name: "", index: 1, active: false });
      handle.on({
        id: (id) => update(handle, { id }),
        name: (name) => update(handle, { name }),
        coordinates: ([position = 0]) => update(handle, { index: position + 1 }),
        state: (state) => update(handle, { active: (state & ACTIVE) !== 0 }),
        removed() {
          tracked.delete(handle);
          handle[Symbol.dispose]();
        },
      });
    },
  });
  return tracked;
}
