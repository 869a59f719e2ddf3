import { bounds, centre } from "../../base/geometry";
import type { CompositorLink, Queries } from "../../desktop/compositor";
import type { Window } from "../../desktop/model";
import { shownPart } from "../../desktop/scene";
import { inputDevices } from "../../wayland/devices";

/** For builds without `window-focus-warp`. */
export async function warpPointer({ id }: Window, queries: Queries, link: CompositorLink): Promise<void> {
  await queries.settle?.();
  const [windows, outputs] = await Promise.all([queries.windows(), queries.outputs()]);
  const window = windows.find((candidate) => candidate.id === id);
  const part = window && shownPart(window, outputs);
  if (!part) return;
  const { pointer, send } = await inputDevices(await link.wayland());
  await send(() => pointer.move(centre(part), bounds(outputs.map(({ box }) => box))));
}
