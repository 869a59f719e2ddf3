import { Failure } from "../base/failure";
import { isTable, leaves, parseKey, startsWith, type Table, type Value, withValue } from "./toml";

const MAX_ITEMS = 1000;
const MAX_NESTING = 8;
const MAX_TEXT = 65_536;

/** A tool's JSON argument as a TOML value. Keys with dots in them become nested tables. */
export function valueFrom(json: unknown): Value {
  let items = 0;
  let characters = 0;
  function convert(value: unknown, depth: number): Value {
    if (typeof value === "string") characters += value.length;
    if (++items > MAX_ITEMS || depth > MAX_NESTING || characters > MAX_TEXT) {
      throw new Failure(`A value can hold ${MAX_ITEMS} items and ${MAX_TEXT} characters, nested ${MAX_NESTING} deep.`);
    }
    if (typeof value === "boolean" || (typeof value === "string" && value.isWellFormed())) return value;
    // Adding zero turns -0 into the 0 that will be written.
    if (typeof value === "number" && Number.isFinite(value)) return value + 0;
    if (Array.isArray(value)) return value.map((item) => convert(item, depth + 1));
    if (!isTable(value)) throw new Failure("TOML cannot hold null, an infinite number or broken Unicode.");
    return nested(
      Object.entries(value).flatMap(([key, child]) => {
        const keys = parseKey(String(convert(key, depth)));
        return leaves(convert(child, depth + keys.length), keys);
      }),
    );
  }
  return convert(json, 0);
}

function nested(entries: [string[], Value][]): Table {
  return entries.reduce<Table>((table, [keys, value], at) => {
    if (entries.slice(0, at).some(([earlier]) => startsWith(earlier, keys) || startsWith(keys, earlier))) {
      throw new Failure(`${keys.join(".")} is given twice.`);
    }
    return withValue(table, keys, value);
  }, {});
}

/** Clients send numbers, booleans, arrays and objects as their JSON text, and a text such as "90" as a number. */
export function otherReading(value: Value): Value {
  if (typeof value !== "string") return typeof value === "number" ? String(value) : value;
  try {
    return valueFrom(JSON.parse(value));
  } catch {
    return value;
  }
}
