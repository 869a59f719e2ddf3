import { Failure } from "../base/failure";
import { patchedValue } from "./splice-inline";
import {
  commentsIn,
  lineEnd,
  lineStart,
  type Pair,
  parsedValue,
  type Section,
  type Span,
  type Splice,
  sectionsOf,
  spliced,
} from "./syntax";
import {
  isRuleList,
  isTable,
  keysOfEither,
  keyText,
  leaves,
  type Path,
  pairText,
  parseToml,
  same,
  startsWith,
  type Table,
  type Value,
  valueAt,
  withValue,
} from "./toml";

export interface Document {
  text: string;
  data: Table;
}

/** The document with `value` at `path`, or nothing there for `undefined`, and every other byte as it was. */
export function edited({ text, data }: Document, path: Path, value: Value | undefined): Document {
  const wanted = withValue(data, path, value);
  if (same(valueAt(data, path), value) && typeof path.at(-1) === "string") return { text, data };
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? "\n";
  const missingBreak = /[^\n\uFEFF]$/.test(text.slice(-1)) ? lineBreak : "";
  const splicer = new Splicer(text + missingBreak, lineBreak);
  splicer.edit(data, wanted, path, value);
  const result = missingBreak ? splicer.result().replace(/\r?\n$/, "") : splicer.result();
  const reread = parseToml(result, "the edited file");
  if (!same(reread, wanted)) throw new Failure(`${keyText(path)} cannot be changed without changing other settings.`);
  return { text: result, data: reread };
}

/** Collects the splices of one edit. Its text ends in a line break. */
class Splicer {
  private readonly sections: Section[];
  private readonly pairs: Pair[];
  private readonly splices: Splice[] = [];
  /** Kept apart, so that they follow any pair inserted at the same place. */
  private readonly newSections: Splice[] = [];

  constructor(
    private readonly text: string,
    private readonly lineBreak: string,
  ) {
    this.sections = sectionsOf(text);
    this.pairs = this.sections.flatMap(({ pairs }) => pairs);
  }

  result(): string {
    return spliced(this.text, [...this.splices, ...this.newSections]);
  }

  edit(before: Table, after: Table, path: Path, value: Value | undefined): void {
    const holder = this.pairs.find((pair) => pair.path.length < path.length && startsWith(path, pair.path));
    const step = path.at(-1);
    if (holder) this.patch(holder, valueAt(before, holder.path), valueAt(after, holder.path) ?? {});
    else if (this.change(path, valueAt(before, path), value) || value === undefined) return;
    else if (typeof step === "string") this.insert(path.slice(0, -1), { [step]: value });
    else this.addRule(path, value);
  }

  /** Returns false when `after` has yet to be inserted. */
  private change(path: Path, before: Value | undefined, after: Value | undefined): boolean {
    const pair = this.pairs.find((each) => each.path.length === path.length && startsWith(path, each.path));
    if (pair && after !== undefined) this.patch(pair, before, after);
    else if (isTable(before) && isTable(after)) this.changeKeys(path, before, after);
    else {
      this.remove(path);
      return false;
    }
    return true;
  }

  private changeKeys(path: Path, before: Table, after: Table): void {
    const missing = keysOfEither(before, after).flatMap((key): [string, Value][] => {
      const [old, value] = [valueAt(before, [key]), valueAt(after, [key])];
      return same(old, value) || this.change([...path, key], old, value) || value === undefined ? [] : [[key, value]];
    });
    if (missing.length > 0) this.insert(path, Object.fromEntries(missing));
  }

  private patch(pair: Pair, before: Value | undefined, after: Value): void {
    const { source, node } = parsedValue(this.text, pair);
    const text = patchedValue(source, node, before, after);
    const remaining = Map.groupBy(commentsIn(text), (comment) => comment);
    const homeless = commentsIn(source).filter((comment) => !remaining.get(comment)?.pop());
    const start = lineStart(this.text, pair.start);
    this.splices.push({ start, end: start, text: this.linesLike(pair, homeless) }, { ...pair.value, text });
  }

  private remove(path: Path): void {
    const { text } = this;
    for (const pair of this.pairs) if (startsWith(pair.path, path)) this.splices.push(this.removal(pair));
    for (const section of this.sections) {
      if (!section.header || !startsWith(section.path, path)) continue;
      const removal = this.removal(section.header);
      const end = this.endOf(section);
      const leavesGap =
        text.slice(end, lineEnd(text, end)).trim() === "" && commentsIn(text.slice(removal.start, end)).length === 0;
      const blankAbove = /\n(\r?\n)$/.exec(text.slice(Math.max(removal.start - 3, 0), removal.start))?.[1] ?? "";
      this.splices.push({ ...removal, start: removal.start - (leavesGap ? blankAbove.length : 0) });
    }
  }

  /** Takes a statement's lines, and leaves each of their comments on a line of its own. */
  private removal(statement: Span): Splice {
    const [start, end] = [lineStart(this.text, statement.start), lineEnd(this.text, statement.end)];
    return { start, end, text: this.linesLike(statement, commentsIn(this.text.slice(start, end))) };
  }

  /** Whole lines, indented as `model` is. */
  private linesLike(model: Span | undefined, lines: string[]): string {
    const indent = model ? this.text.slice(lineStart(this.text, model.start), model.start) : "";
    return lines.map((line) => indent + line + this.lineBreak).join("");
  }

  private insert(table: Path, entries: Table): void {
    const ruleAt = table.findLastIndex((step) => typeof step === "number");
    const pairs = Object.entries(entries).flatMap(([key, value]): [string[], Value][] => {
      if (!isRuleList(value) || ruleAt >= 0) return ruleAt >= 0 ? leaves(value, [key]) : [[[key], value]];
      for (const rule of value) this.addRule([...table, key], rule);
      return [];
    });
    if (pairs.length === 0) return;
    const lines = (prefix: Path): string[] => pairs.map(([keys, value]) => pairText([...prefix, ...keys], value));

    const host = this.sections
      .filter(({ path }) => startsWith(table, path))
      .reduce((a, b) => (b.path.length > a.path.length ? b : a));
    const sibling = host.pairs.findLast(({ path }) => startsWith(path, table));
    if (sibling || host.path.length === table.length) {
      const at = sibling ? lineEnd(this.text, sibling.end) : this.endOf(host);
      const text = this.linesLike(sibling ?? host.header, lines(table.slice(host.path.length)));
      this.splices.push({ start: at, end: at, text });
      return;
    }
    // A header belongs to the latest rule above it, so one inside a rule cannot go to the end of the file.
    const rule = table.slice(0, ruleAt + 1);
    const last = ruleAt >= 0 ? this.sections.findLast(({ path }) => startsWith(path, rule)) : undefined;
    this.addSection([`[${keyText(table)}]`, ...lines([])], last && this.endOf(last));
  }

  private addRule(list: Path, rule: Value): void {
    this.addSection([`[[${keyText(list)}]]`, ...leaves(rule).map(([keys, value]) => pairText(keys, value))]);
  }

  private addSection(lines: string[], at = this.text.length): void {
    const blankLine = this.text.trim() === "" ? [] : [""];
    this.newSections.push({ start: at, end: at, text: [...blankLine, ...lines, ""].join(this.lineBreak) });
  }

  private endOf({ header, pairs }: Section): number {
    const last = pairs.at(-1) ?? header;
    return last ? lineEnd(this.text, last.end) : Number(this.text.startsWith("\uFEFF"));
  }
}
