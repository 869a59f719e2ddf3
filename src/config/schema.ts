import { distance } from "fastest-levenshtein";
import * as v from "valibot";
import { Failure, quoted } from "../base/failure";
import { otherReading } from "./input";
import { isTable, keyText, type Path, type Table, type Value, valueText } from "./toml";

const Option = v.looseObject({
  path: v.string(),
  type: v.string(),
  min: v.optional(v.number()),
  max: v.optional(v.number()),
  values: v.optional(v.array(v.string())),
  format: v.optional(v.string()),
});
export type Option = v.InferOutput<typeof Option>;

const Printed = v.pipe(v.string(), v.parseJson(), v.object({ options: v.array(Option) }));

const SUGGESTIONS = 5;

/** What `umbriel config schema --json` says. In its paths `<name>` is a key the user picks and `[]` is a rule. */
export class Schema {
  readonly options: Option[];
  private readonly patterns: { option: Option; steps: string[] }[];

  constructor(json: string) {
    const parsed = v.safeParse(Printed, json);
    if (!parsed.success) throw new Failure(`Umbriel's config schema cannot be read: ${parsed.issues[0].message}.`);
    this.options = parsed.output.options;
    this.patterns = this.options.map((option) => ({ option, steps: option.path.split(/\.|(?=\[\])/) }));
  }

  find(path: Path): Option | undefined {
    const fits = (step: string, at: number): boolean =>
      typeof path[at] === "number" ? step === "[]" : step === path[at] || step === "<name>";
    return this.patterns.find(({ steps }) => steps.length === path.length && steps.every(fits))?.option;
  }

  option(path: Path): Option {
    const option = this.find(path);
    if (option) return option;
    throw new Failure(
      `This Umbriel has no option ${quoted(keyText(path))}. Nearest: ${this.nearest(path).join(", ")}.`,
    );
  }

  lists(): string[] {
    return this.options.filter(({ type }) => type === "array_of_tables").map(({ path }) => path.replace(/\[\]$/, ""));
  }

  checkedTable(path: Path, table: Table): Table {
    return Object.fromEntries(Object.entries(table).map(([key, child]) => [key, this.checked([...path, key], child)]));
  }

  /** `value` as the option at `path` takes it. Throws when it does not fit. */
  checked(path: Path, value: Value): Value {
    const option = this.option(path);
    // A number that is out of range must not pass as a name.
    const other = typeof value === "number" && /int|float/.test(option.type) ? value : otherReading(value);
    if (isTable(other) && /table$|map/.test(option.type)) return this.checkedTable(path, other);
    // Where text is allowed too, "[1]" and "2" are taken to be the text.
    const fitting = fitted(option, value) ?? fitted(option, other);
    if (fitting !== undefined) return fitting;
    const range = option.min === undefined ? "" : ` from ${option.min} to ${option.max}`;
    const choices = option.values ? ` (${option.values.map(valueText).join(", ")})` : "";
    const type = option.type.replaceAll("_", " ");
    throw new Failure(`${keyText(path)} takes ${type}${range}${choices}, not ${valueText(value).slice(0, 200)}.`);
  }

  /** By spelling, where a key in the wrong section is nearly as close as a slip of the pen. */
  private nearest(path: Path): string[] {
    const [wanted, last] = [keyText(path).slice(0, 200), String(path.at(-1)).slice(0, 200)];
    return this.patterns
      .map(({ option, steps }) => {
        const named = steps.map((step, at) => (step === "<name>" ? (path[at] ?? step) : step === "[]" ? 0 : step));
        const whole = distance(wanted, keyText(named));
        return { path: option.path, score: Math.min(whole, 2 + 2 * distance(last, steps.at(-1) ?? "") + whole / 100) };
      })
      .sort((a, b) => a.score - b.score)
      .slice(0, SUGGESTIONS)
      .map(({ path }) => path);
  }
}

function fitted(option: Option, value: Value): Value | undefined {
  if (option.values?.some((choice) => choice === value)) return value;
  const kinds = option.type.replace("enum_or_array", "enum_or_enum_array").split("_or_");
  return kinds.map((kind) => fittedTo(kind, option, value)).find((fitting) => fitting !== undefined);
}

function fittedTo(kind: string, option: Option, value: Value): Value | undefined {
  const { min = -Infinity, max = Infinity, values = [] } = option;
  if (kind.endsWith("_array")) {
    if (!Array.isArray(value)) return undefined;
    const items = value.map((item) => fittedTo(kind.replace(/_array$/, ""), option, item));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (kind === "enum") {
    return values.find((choice) => typeof value === "string" && choice.toLowerCase() === value.toLowerCase());
  }
  const inRange = typeof value === "number" && value >= min && value <= max;
  const fits: Record<string, boolean> = {
    bool: typeof value === "boolean",
    int: inRange && Number.isInteger(value),
    float: inRange,
    string: typeof value === "string",
    color: typeof value === "string",
    table: false,
    map: false,
    array_of_tables: false,
  };
  // A type that came later than this list is left to Umbriel's validation.
  return (fits[kind] ?? true) ? value : undefined;
}
