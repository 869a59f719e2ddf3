import { Failure, quoted } from "../../base/failure";
import type { Layer } from "../../desktop/model";
import { isLua } from "./dispatch";
import type { Reply } from "./replies";
import type { HyprlandSockets } from "./sockets";

const LEVELS = ["background", "bottom", "top", "overlay"] as const;

/** Only Lua can see which layers take the keyboard. `eval` discards what is returned, but replies with an error. */
const LIST_EXCLUSIVE = `eval local found = "exclusive:"
for _, layer in ipairs(hl.get_layers()) do
  if layer.mapped and layer.interactivity == 1 then found = found .. " " .. layer.address end
end
error(found, 0)`;

/** With a classic config, all there is to go by is the namespaces of launchers, menus and pickers. */
const KEYBOARD_TAKERS = /^(launcher|menu|rofi|wofi|walker|anyrun|vicinae|selection|hyprpicker|logout_dialog)$/;

/** `activewindow` goes on naming a window while a launcher has the keyboard, so the layers have to say. */
export async function toLayers(
  sockets: HyprlandSockets,
  status: Reply<"status">,
  outputs: Reply<"layers">,
): Promise<Layer[]> {
  const surfaces = Object.entries(outputs).flatMap(([output, { levels }]) =>
    LEVELS.flatMap((layer, level) => (levels[level] ?? []).map((raw) => ({ output, layer, raw }))),
  );
  const exclusive = isLua(status) && surfaces.length > 0 ? await exclusiveAddresses(sockets) : undefined;
  return surfaces.map(({ output, layer, raw }) => {
    // A layer whose program has gone stays listed while it fades out.
    const mapped = raw.pid > 0 && raw.w > 0 && raw.h > 0;
    return {
      namespace: raw.namespace,
      layer,
      output,
      mapped,
      box: { x: raw.x, y: raw.y, width: raw.w, height: raw.h },
      hasKeyboard: exclusive ? exclusive.includes(raw.address) : mapped && KEYBOARD_TAKERS.test(raw.namespace),
      raw,
    };
  });
}

async function exclusiveAddresses(sockets: HyprlandSockets): Promise<string[]> {
  const reply = await sockets.request(LIST_EXCLUSIVE);
  const found = /exclusive:((?: 0x[0-9a-f]+)*)$/m.exec(reply)?.[1];
  if (found === undefined) throw new Failure(`Hyprland did not say which layers have the keyboard: ${quoted(reply)}.`);
  return found.split(" ");
}
