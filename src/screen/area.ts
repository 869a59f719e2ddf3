import { Failure, quoted } from "../base/failure";
import { type Box, bounds, boxText, intersection } from "../base/geometry";
import type { Desktop } from "../desktop/desktop";
import { knownLocked } from "../desktop/lock";
import { type Window, windowText } from "../desktop/model";
import { coverOf, readScene, shownPart } from "../desktop/scene";
import { selectWindow } from "../desktop/windows/targets";
import { currentOutputs, type WaylandOutput } from "../wayland/outputs";

/** At most one of the three; none means all outputs. */
export interface AreaRequest {
  output?: string;
  window_id?: string;
  region?: Box;
}

export interface Area {
  /** The same for each request for the same thing. */
  key: string;
  label: string;
  box: Box;
  outputs: WaylandOutput[];
  window?: Window;
  /** For a window: its part on screen, absent when it is hidden, and what lies in front of it. */
  shown?: Box;
  coveredBy?: string;
}

export async function resolveArea(desktop: Desktop, { output, window_id, region }: AreaRequest): Promise<Area> {
  if ([output, window_id, region].filter((given) => given !== undefined).length > 1) {
    throw new Failure("Give at most one of output, window_id and region.");
  }
  const outputs = await currentOutputs(await desktop.wayland());
  if (outputs.length === 0) throw new Failure("Nothing was captured: no output is enabled.");
  if (window_id !== undefined) return windowArea(desktop, window_id, outputs);
  const layout = (): string => outputs.map(({ name, box }) => `${name} ${boxText(box)}`).join(", ");
  if (output !== undefined) {
    const found = outputs.find(({ name }) => name === output);
    if (!found) throw new Failure(`There is no enabled output ${quoted(output)}. Outputs: ${layout()}.`);
    return { key: `output ${output}`, label: `output ${output}`, box: found.box, outputs: [found] };
  }
  if (!region) return { key: "screen", label: "the screen", box: bounds(outputs.map(({ box }) => box)), outputs };
  const parts = outputs.flatMap(({ box }) => intersection(box, region) ?? []);
  if (parts.length === 0) throw new Failure(`The region ${boxText(region)} is on no output. Outputs: ${layout()}.`);
  return { key: `region ${boxText(region)}`, label: "the region", box: bounds(parts), outputs };
}

async function windowArea(desktop: Desktop, id: string, outputs: WaylandOutput[]): Promise<Area> {
  const scene = await readScene(desktop);
  if (await knownLocked(desktop, scene.windows))
    throw new Failure("Refused: the screen is locked, so no window is captured.");
  const window = selectWindow(desktop, scene.windows, { window_id: id });
  const shown = shownPart(window, scene.outputs);
  return {
    key: `window ${window.id}`,
    label: windowText(window),
    box: window.box,
    outputs: outputs.filter(({ name }) => name === window.output),
    window,
    shown,
    coveredBy: shown && coverOf(scene, window, shown),
  };
}
