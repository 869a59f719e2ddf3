import { Failure, quoted } from "../../base/failure";
import { type Box, boxText, sameBox, type Transform } from "../../base/geometry";
import type { Desktop } from "../../desktop/desktop";
import { type Output, type Window, windowText } from "../../desktop/model";
import { shownPart } from "../../desktop/scene";
import { selectWindow } from "../../desktop/windows/targets";

/** What a recording shows: one output, or an area of it. */
export interface Framing {
  output: Output;
  area: Box;
  description: string;
}

export const FRAMES_PER_SECOND = 30;
/** The filters log this key and its value, once. */
export const UNDER_WAY = "under_way";
const SMALLEST_PIXELS = 4;

/** Only some releases of wf-recorder turn the picture upright, and those leave it to a filter that names a turn. */
const UPRIGHT: Record<Transform, string[]> = {
  normal: [],
  "90": ["transpose=clock"],
  "180": ["hflip", "vflip"],
  "270": ["transpose=cclock"],
  flipped: ["hflip"],
  "flipped-90": ["transpose=cclock_flip"],
  "flipped-180": ["vflip"],
  "flipped-270": ["transpose=clock_flip"],
};

export async function frame(desktop: Desktop, target: { output?: string; window_id?: string }): Promise<Framing> {
  const outputs = (await desktop.compositor.outputs()).filter(({ enabled }) => enabled);
  const { window_id, output: name } = target;
  if (window_id !== undefined) {
    return frameWindow(selectWindow(desktop, await desktop.compositor.windows(), { window_id }), outputs);
  }
  const output =
    name === undefined
      ? (outputs.find(({ focused }) => focused) ?? outputs[0])
      : outputs.find((one) => one.name === name);
  if (!output) {
    const names = outputs.map((one) => one.name).join(", ") || "none";
    throw new Failure(
      `Nothing is being recorded: no output ${name ? `${quoted(name)} ` : ""}is on. Outputs: ${names}.`,
    );
  }
  return { output, area: output.box, description: `output ${output.name} (${boxText(output.box)})` };
}

function frameWindow(window: Window, outputs: Output[]): Framing {
  const output = outputs.find(({ name }) => name === window.output);
  const area = shownPart(window, outputs);
  if (!output || !area || Math.min(area.width, area.height) * output.scale < SMALLEST_PIXELS) {
    throw new Failure(`Nothing is being recorded: ${windowText(window)} is not on screen. Use focus_window first.`);
  }
  const extent = sameBox(area, window.box) ? "the area" : `the part on ${output.name}`;
  return {
    output,
    area,
    description: `${extent} of ${windowText(window)}, ${boxText(area)}; it does not follow the window`,
  };
}

/** The FFmpeg filters from the output's own buffer to the video. Cropping there avoids resampling at any scale. */
export function videoFilter({ output, area }: Framing, seconds: number): string {
  const pixels = (units: number): number => Math.round(units * output.scale);
  const [x, y] = [pixels(area.x - output.box.x), pixels(area.y - output.box.y)];
  const even = (limit: string, length: number): string => `'2*floor(min(${limit},${length})/2)'`;
  const crop = `crop=${even(`iw-${x}`, pixels(area.width))}:${even(`ih-${y}`, pixels(area.height))}:${x}:${y}`;
  return [
    `fps=${FRAMES_PER_SECOND}`,
    // The length is then exact however late the recorder is stopped.
    `select='lt(t,${seconds})'`,
    ...UPRIGHT[output.transform],
    ...(sameBox(area, output.box) ? [] : [crop]),
    // Its own choice, 4:4:4, plays in few browsers and phones.
    "format=yuv420p",
    // When the third frame gets here, the encoder has taken two, which is enough for a video with a length.
    `metadata=mode=add:key=${UNDER_WAY}:value=1:enable='eq(n,2)'`,
    `metadata=mode=print:key=${UNDER_WAY}`,
  ].join(",");
}
