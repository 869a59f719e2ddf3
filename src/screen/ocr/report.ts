import { quoted } from "../../base/failure";
import { centre, pointText } from "../../base/geometry";
import { type Match, nearestText } from "./match";
import { inRows, type TextLine } from "./text";

const MATCHES_SHOWN = 100;
const NEAREST_SHOWN = 3;
const TEXT_LIMIT = 40_000;
const RANK_NOTES: Record<Match["rank"], string> = { whole: "", similar: ", look-alike", part: ", part of a word" };

/** All the text, one quoted row of the screen to a line. */
export function transcript(lines: readonly TextLine[]): string {
  if (lines.length === 0) return "No text was recognised.";
  const rows = inRows(lines).map((row) => quoted(row.map((line) => line.text).join("   "), TEXT_LIMIT));
  let length = 0;
  const shown = rows.filter((row) => {
    length += row.length;
    return length <= TEXT_LIMIT;
  });
  const rest = shown.length < rows.length ? [`${rows.length - shown.length} more rows: read a smaller area.`] : [];
  return ["Text, row by row:", ...shown, ...rest].join("\n");
}

export function placeOf(match: Match): string {
  return `${quoted(match.text)} at ${pointText(centre(match.box))}`;
}

/** Numbered as `occurrence` counts them. */
export function matchList(matches: readonly Match[]): string {
  const shown = matches.slice(0, MATCHES_SHOWN).map((match, index) => {
    const context = match.context === match.text ? "" : `, in ${quoted(match.context)}`;
    return `${index + 1}. ${placeOf(match)}, confidence ${match.confidence}${RANK_NOTES[match.rank]}${context}`;
  });
  const rest = matches.length > shown.length ? [`${matches.length - shown.length} more: search a smaller area.`] : [];
  return [...shown, ...rest].join("\n");
}

/** `where` names the area, and perhaps the time. */
export function noMatch(lines: readonly TextLine[], target: string, where: string): string {
  const nearest = nearestText(lines, target, NEAREST_SHOWN).map(placeOf);
  const hint = nearest.length > 0 ? `Nearest text: ${nearest.join("; ")}.` : "No text was recognised there.";
  return `no match for ${quoted(target)} in ${where}. ${hint}`;
}
