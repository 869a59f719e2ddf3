import type { Queries } from "../../desktop/compositor";
import type { Window } from "../../desktop/model";
import { Motion } from "../motion";
import { animationMs } from "./animations";
import { isLua } from "./dispatch";
import { toLayers } from "./layers";
import { toOutput, toWindows, toWorkspaces } from "./model";
import { requireNoHeldModifier } from "./modifiers";
import { query } from "./replies";
import type { HyprlandSockets } from "./sockets";

export function hyprlandQueries(sockets: HyprlandSockets): Queries {
  const motion = new Motion();
  async function windows(): Promise<Window[]> {
    const names = ["clients", "monitors all", "activewindow", "locked", "status", "layers"] as const;
    const [clients, monitors, active, { locked }, status, layers] = await query(sockets, ...names);
    const taken = locked || (await toLayers(sockets, status, layers)).some((layer) => layer.hasKeyboard);
    const all = toWindows(clients, monitors, taken ? undefined : active.address);
    motion.saw(all);
    return all;
  }
  return {
    windows,
    settle: async (signal) => motion.settle(windows, await animationMs(sockets), signal),
    workspaces: async () => toWorkspaces(...(await query(sockets, "workspaces", "monitors all"))),
    async outputs() {
      const [monitors] = await query(sockets, "monitors all");
      return monitors.map(toOutput);
    },
    layers: async () => toLayers(sockets, ...(await query(sockets, "status", "layers"))),
    async locked() {
      const [{ locked }] = await query(sockets, "locked");
      return locked;
    },
    readyForKeys: () => requireNoHeldModifier(sockets),
    watch: (changed) => sockets.listen(changed, changed),
    async health() {
      const [errors, status, { version }] = await query(sockets, "configerrors", "status", "version");
      return {
        dialect: `${version}, ${isLua(status) ? "Lua" : "classic"} dispatchers`,
        configErrors: errors.filter(Boolean),
      };
    },
  };
}
