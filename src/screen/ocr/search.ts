import { Failure, quoted } from "../../base/failure";
import { type Box, centre, contains, sameBox } from "../../base/geometry";
import type { Desktop } from "../../desktop/desktop";
import type { Window } from "../../desktop/model";
import type { AreaRequest } from "../area";
import { AreaWatch, type Capture, captureArea } from "../capture";
import { discard, type Picture, toPixels } from "../picture";
import { ENGLISH } from "./languages";
import { findText, type Match } from "./match";
import { inWorker } from "./pool";
import { readText } from "./read";
import { matchList, noMatch } from "./report";
import type { TextLine } from "./text";

export interface Search extends AreaRequest {
  target: string;
  language?: string;
  signal: AbortSignal;
}

interface Finding {
  capture: Capture;
  lines: TextLine[];
  matches: Match[];
}

/** Fewer characters than this turn up inside other words by chance, as OK does in Bookmarks. */
const SHORTEST_PART = 4;
const LOOKS_BEFORE_CLICK = 4;

async function search(capture: Capture, { target, language, signal }: Search): Promise<Finding> {
  const lines = await readText(capture.picture, { language, signal });
  return { capture, lines, matches: findText(lines, target) };
}

/** A capture whose pixels are freed along with `scope`. */
async function look(desktop: Desktop, request: Search, scope: DisposableStack): Promise<Capture> {
  return scope.adopt(await captureArea(desktop, request, request), ({ picture }) => discard(picture));
}

function isConvincing(match: Match, target: string): boolean {
  return match.rank !== "part" || target.trim().length >= SHORTEST_PART;
}

function withNotes(text: string, { notes }: Capture): string {
  return [text, ...notes.map((note) => `Note: ${note}.`)].join("\n");
}

export async function findOnScreen(desktop: Desktop, request: Search): Promise<string> {
  using scope = new DisposableStack();
  const { capture, lines, matches } = await search(await look(desktop, request, scope), request);
  return withNotes(
    matches.length > 0 ? matchList(matches) : noMatch(lines, request.target, capture.area.label),
    capture,
  );
}

export async function waitForText(desktop: Desktop, request: Search, timeoutMs: number): Promise<string> {
  const { target, language = ENGLISH } = request;
  const start = performance.now();
  const elapsed = (): number => Math.round(performance.now() - start);
  using watch = await AreaWatch.open(desktop, request, request);
  for (let capture = watch.latest; ; ) {
    const { lines, matches } = await search(capture, request);
    if (matches.some((match) => isConvincing(match, target))) {
      return withNotes(`Found after ${elapsed()} ms:\n${matchList(matches)}`, capture);
    }
    // On a blank screen nothing has started the engine, and it should be ready when the text comes.
    if (lines.length === 0) await inWorker("describe", language);
    const next = elapsed() < timeoutMs && (await watch.next(timeoutMs - elapsed()));
    if (!next) return withNotes(noMatch(lines, target, `${capture.area.label} within ${timeoutMs} ms`), capture);
    if (next.picture !== capture.picture) discard(capture.picture);
    capture = next;
  }
}

/** The one match to click, which was still in its place in a picture taken after it was read. */
export async function locateText(
  desktop: Desktop,
  request: Search,
  occurrence: number | undefined,
): Promise<{ match: Match; window?: Window }> {
  using scope = new DisposableStack();
  let capture = await look(desktop, request, scope);
  let previous: Match | undefined;
  for (let looks = 0; looks < LOOKS_BEFORE_CLICK; looks++) {
    const { area, picture } = capture;
    if (area.window && !area.shown) throw notClicked(`${area.label} is hidden. Show it with focus_window.`);
    const match = choose(await search(capture, request), request.target, occurrence);
    // Over a video or an animation the pixels never hold still, but two readings can agree.
    if (previous && contains(match.box, centre(previous.box))) return { match, window: area.window };
    if (previous && occurrence !== undefined) break;
    capture = await look(desktop, request, scope);
    if (showTheSame(picture, capture.picture, match.box)) return { match, window: capture.area.window };
    previous = match;
  }
  throw notClicked(`${quoted(request.target)} moved while it was being read. Let the screen settle and try again.`);
}

function notClicked(why: string): Failure {
  return new Failure(`Nothing was clicked: ${why}`);
}

function choose({ capture, lines, matches }: Finding, target: string, occurrence: number | undefined): Match {
  const [best, second] = matches;
  if (!best) throw notClicked(noMatch(lines, target, capture.area.label));
  const undecided = (why: string): Failure => notClicked(`${why} Choose with occurrence:\n${matchList(matches)}`);
  if (occurrence !== undefined) {
    const chosen = matches[occurrence - 1];
    if (!chosen) throw undecided(`there is no occurrence ${occurrence} of ${quoted(target)}.`);
    return chosen;
  }
  if (!isConvincing(best, target)) throw undecided(`${quoted(target)} was found only inside longer words.`);
  if (second?.rank === best.rank) throw undecided(`${quoted(target)} has several equally good matches.`);
  return best;
}

function showTheSame(before: Picture, after: Picture, box: Box): boolean {
  if (!sameBox(before.covers, after.covers) || before.width !== after.width) return false;
  const { x, y, width, height } = toPixels(before, box);
  const rowOf = ({ pixels }: Picture, row: number): Uint8Array => {
    const start = ((y + row) * before.width + x) * 4;
    return pixels.subarray(start, start + width * 4);
  };
  return Array.from({ length: height }).every((_, row) => Buffer.compare(rowOf(before, row), rowOf(after, row)) === 0);
}
