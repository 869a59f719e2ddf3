import { boxText } from "../../base/geometry";
import type { Result } from "../../base/reply";
import type { Desktop } from "../../desktop/desktop";
import { windowText } from "../../desktop/model";
import type { AreaRequest } from "../area";
import { imageSize, showCapture } from "../screenshot";
import { markSeen } from "../seen";
import { type Look, look } from "./look";
import { withMarks } from "./marks";
import { registryOf } from "./registry";
import { report, type Told } from "./report";
import { GAPS } from "./trees";

export interface ObserveOptions {
  full?: boolean;
  image?: boolean;
  signal: AbortSignal;
}

/** What the agent knows of one target. */
interface Knowledge {
  told: Told;
  notes: string[];
}

interface Memory {
  targets: Map<string, Knowledge>;
  /** The output or region that was observed last, if it was not a window. */
  area?: AreaRequest;
}

const MOST_TARGETS = 32;

function createMemory(): Memory {
  return { targets: new Map() };
}

/** What a batch is followed in: the output or region last observed, or else whichever window has the keyboard. */
export function followedArea(desktop: Desktop): AreaRequest {
  return desktop.once(createMemory).area ?? {};
}

/** With an empty `request`, the window that has the keyboard, or the screen when none has. */
export async function observe(desktop: Desktop, request: AreaRequest, options: ObserveOptions): Promise<Result> {
  const { full = false, image = false, signal } = options;
  const { output, region, window_id } = request;
  const isArea = output !== undefined || region !== undefined;
  const focused = async (): Promise<string | undefined> =>
    (await desktop.compositor.windows()).find(({ hasKeyboard }) => hasKeyboard)?.id;
  const seen = await look(desktop, isArea ? request : { window_id: window_id ?? (await focused()) }, signal, full);
  const { capture } = seen;
  const { key, label, box, window } = capture.area;

  const memory = desktop.once(createMemory);
  const before = full ? undefined : memory.targets.get(key);
  const items = registryOf(desktop).list(seen.items);
  const { lines, told, isUpdate } = report(items, before?.told, !window);
  const notes = notesOn(seen);
  memory.area = isArea ? { output, region } : undefined;
  memory.targets.delete(key);
  memory.targets.set(key, { told, notes });
  if (memory.targets.size > MOST_TARGETS) memory.targets.delete(memory.targets.keys().next().value ?? key);

  const contents = lines.length > 0 ? `${boxText(box)}:` : "no control or text found.";
  const changes = lines.length > 0 ? "+ appeared, ~ changed, - went:" : "nothing changed.";
  const newNotes = notes.filter((note) => !before?.notes.includes(note));
  const text = [`${label}, ${isUpdate ? changes : contents}`, ...newNotes, ...lines].join("\n");
  if (!image) {
    markSeen(desktop, capture);
    return { text };
  }
  const { width } = imageSize(capture.picture, undefined, region !== undefined);
  const shown = await showCapture(desktop, capture, { drawn: withMarks(capture.picture, items, width) });
  return { ...shown, text: `${text}\n${shown.text}` };
}

function notesOn({ capture: { area, notes }, trees }: Look): string[] {
  const gaps = Map.groupBy(trees, ({ gap }) => gap);
  const about = (group: Look["trees"]): string =>
    area.window ? "" : `for ${group.map(({ window }) => windowText(window)).join(", ")}: `;
  return [
    ...notes,
    ...(area.coveredBy && notes.length === 0 ? [`${area.coveredBy} lies in front of it`] : []),
    ...[...gaps].flatMap(([gap, group]) => (gap ? about(group) + GAPS[gap] : [])),
  ].map((note) => `Note: ${note}.`);
}
