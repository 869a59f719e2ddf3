import { quoted } from "../base/failure";
import { type Box, intersection, sameBox } from "../base/geometry";
import type { Desktop } from "./desktop";
import { type Layer, type Output, type Window, windowText } from "./model";

/** What is on the screens, read at one moment. */
export interface Scene {
  windows: Window[];
  outputs: Output[];
  layers: Layer[];
  /** The overview shows windows in other places than their boxes. */
  overview: boolean;
}

/** Without layers where the compositor does not report them. */
export function knownLayers({ compositor }: Desktop): Promise<Layer[]> {
  return compositor.layers().catch(() => []);
}

export async function readScene(desktop: Desktop): Promise<Scene> {
  const { compositor } = desktop;
  const [windows, outputs, layers, overview] = await Promise.all([
    compositor.windows(),
    compositor.outputs(),
    knownLayers(desktop),
    compositor.overviewOpen().catch(() => false),
  ]);
  return { windows, outputs, layers, overview };
}

/** The part of a window that is on its own output. A scrolled-out one may have coordinates on the next, where it is not drawn. */
export function shownPart(window: Window, outputs: readonly Output[]): Box | undefined {
  const output = outputs.find(({ name }) => name === window.output);
  return window.visible && output ? intersection(window.box, output.box) : undefined;
}

/** The windows that show within `box`, front first. */
export function windowsAt({ windows, outputs }: Scene, box: Box): Window[] {
  const level = ({ pinned, fullscreen, floating }: Window): number => (pinned ? 3 : fullscreen ? 2 : floating ? 1 : 0);
  const shown = windows.filter((window) => {
    const part = shownPart(window, outputs);
    return part && intersection(part, box);
  });
  // A dialog that has the keyboard is raised over its fullscreen parent.
  const height = (window: Window): number =>
    window.floating && window.hasKeyboard ? Math.max(level(window), 2.5) : level(window);
  return shown.sort((a, b) => height(b) - height(a));
}

/** Names what lies in front of `window` within `box`, if anything is known to. */
export function coverOf(scene: Scene, window: Window, box: Box): string | undefined {
  if (scene.overview) return "the overview, which toggle_overview closes";
  const over = window.fullscreen ? ["overlay"] : ["overlay", "top"];
  const layer = scene.layers.find(
    (each) =>
      each.mapped && over.includes(each.layer) && each.box && intersection(each.box, box) && !isGlass(each, scene),
  );
  if (layer) return `the ${layer.layer} layer ${quoted(layer.namespace)}`;
  const [front] = windowsAt(scene, box);
  return front && front.id !== window.id ? windowText(front) : undefined;
}

/** Shells draw corners and notifications on a clear layer as large as the output, which lets clicks through. */
function isGlass({ box, output, hasKeyboard }: Layer, { outputs }: Scene): boolean {
  const usable = outputs.find(({ name }) => name === output)?.usable;
  const shared = usable && box && intersection(box, usable);
  return !hasKeyboard && !!shared && sameBox(shared, usable);
}
