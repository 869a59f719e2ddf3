import { distance } from "fastest-levenshtein";
import { type Box, bounds } from "../../base/geometry";
import { inRows, type TextLine, textOf, type Word } from "./text";

/** Best first: the very words; whole words but for look-alike characters or spacing; a part of a longer word. */
const RANKS = ["whole", "similar", "part"] as const;

export interface Match {
  /** The words that hold the match, as they were read. */
  text: string;
  confidence: number;
  /** Of the matched characters alone. */
  box: Box;
  rank: (typeof RANKS)[number];
  /** The match with a few words on either side. */
  context: string;
}

/** Words close enough to make a phrase, with each one's place in the text. */
interface Passage {
  text: string;
  words: (Word & { start: number; end: number })[];
}

/** In heights of the text. */
const WIDEST_SPACE = 4;
/** What a character may be read as. Small i is not taken for l: "fail" must not find "fall". */
const LOOK_ALIKES: Record<string, string> = { l: "I1|!/\\]", i: "1|", 1: "lI|", o: "0", 0: "Oo", j: "/\\]" };
const CAPITAL_LOOK_ALIKES: Record<string, string> = { I: "l", D: "O" };
/** In characters. */
const CONTEXT = 20;
const LETTER = /[\p{L}\p{N}]/u;
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Every place where `target` stands on one line, in any case: best first, then in reading order. */
export function findText(lines: readonly TextLine[], target: string): Match[] {
  const wanted = tidy(target);
  if (wanted === "") return [];
  const exact = new RegExp(RegExp.escape(wanted), "giu");
  const similar = similarPattern(wanted);
  const matches = passagesOf(lines).flatMap((passage) => {
    const found: { start: number; end: number; rank: Match["rank"] }[] = [];
    const look = (pattern: RegExp, text: string, rank: Match["rank"]): void => {
      pattern.lastIndex = 0;
      for (let hit = pattern.exec(text); hit; hit = pattern.exec(text)) {
        const [start, end] = [hit.index, pattern.lastIndex];
        const isNew = found.every((other) => other.end <= start || other.start >= end);
        const isWhole = isBoundary(text, start) && isBoundary(text, end);
        const isClose = rank !== "similar" || mostlyAlike(hit[0], wanted);
        if (isNew && isClose && (isWhole || rank === "part")) found.push({ start, end, rank });
        else pattern.lastIndex = start + String.fromCodePoint(text.codePointAt(start) ?? 0).length;
      }
    };
    look(exact, passage.text, "whole");
    look(similar, withoutAccents(passage.text), "similar");
    look(exact, passage.text, "part");
    return found.sort((a, b) => a.start - b.start).map(({ start, end, rank }) => matchOf(passage, start, end, rank));
  });
  return matches.sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
}

/** The runs of words that are spelt most like `target`. */
export function nearestText(lines: readonly TextLine[], target: string, count: number): Match[] {
  const wanted = tidy(target).toLowerCase();
  const length = wanted.split(" ").length;
  const candidates = passagesOf(lines).flatMap((passage) =>
    passage.words.slice(0, Math.max(1, passage.words.length - length + 1)).map(({ start }, index) => {
      const end = passage.words[index + length - 1]?.end ?? passage.text.length;
      const text = passage.text.slice(start, end).toLowerCase();
      return { passage, start, end, unlike: distance(text, wanted) / Math.max(text.length, wanted.length) };
    }),
  );
  return candidates
    .sort((a, b) => a.unlike - b.unlike)
    .slice(0, count)
    .map(({ passage, start, end }) => matchOf(passage, start, end, "whole"));
}

/** One spelling for what looks the same: spaces, ligatures, ellipses, quotes and dashes. */
function tidy(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[‘’`]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐–—−]/g, "-")
    .replace(/\s+/g, " ")
    .trim();
}

/** Keeps every character in its place. */
function withoutAccents(text: string): string {
  return text.replace(/[À-ɏ]/g, (letter) => letter.normalize("NFD").charAt(0));
}

function similarPattern(wanted: string): RegExp {
  const choices = [...withoutAccents(wanted).replaceAll(" ", "")].map((character) => {
    const lower = character.toLowerCase();
    const others = (LOOK_ALIKES[lower] ?? "") + (CAPITAL_LOOK_ALIKES[character] ?? "");
    return `[${RegExp.escape(character + lower + character.toUpperCase())}${others}]`;
  });
  return new RegExp(choices.join(" ?"), "gu");
}

function mostlyAlike(found: string, wanted: string): boolean {
  const bare = (text: string): string => withoutAccents(text).toLowerCase().replaceAll(" ", "");
  return distance(bare(found), bare(wanted)) <= bare(wanted).length / 2;
}

function isBoundary(text: string, at: number): boolean {
  return [text.charAt(at - 1), text.charAt(at)].some(
    (character) => !LETTER.test(character) || UNSPACED.test(character),
  );
}

function passagesOf(lines: readonly TextLine[]): Passage[] {
  const all: Passage[] = [];
  for (const row of inRows(lines)) {
    let passage: Passage | undefined;
    for (const word of row.flatMap((line) => line.words)) {
      const last = passage?.words.at(-1)?.box;
      if (passage && last && word.box.x - last.x - last.width <= WIDEST_SPACE * last.height) passage.text += " ";
      else {
        passage = { text: "", words: [] };
        all.push(passage);
      }
      const start = passage.text.length;
      passage.text += tidy(word.text);
      passage.words.push({ ...word, start, end: passage.text.length });
    }
  }
  return all;
}

function matchOf(passage: Passage, start: number, end: number, rank: Match["rank"]): Match {
  const words = passage.words.filter((word) => word.end > start && word.start < end);
  const boxes = words.map(({ box, start: from, end: to }) => {
    const each = box.width / (to - from);
    const [first, last] = [Math.max(start, from), Math.min(end, to)];
    return { ...box, x: box.x + (first - from) * each, width: (last - first) * each };
  });
  return {
    text: textOf(words),
    confidence: Math.min(...words.map((word) => word.confidence)),
    box: bounds(boxes),
    rank,
    context: textOf(passage.words.filter((word) => word.end > start - CONTEXT && word.start < end + CONTEXT)),
  };
}
