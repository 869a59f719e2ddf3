import * as v from "valibot";
import { Failure, quoted } from "../base/failure";
import type { Tool } from "../tools/tool";

const NESTING_LIMIT = 32;
const NUMERIC = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)\s*$/;

/** The parts of valibot's schemas that say what shape a value should have. */
interface Shape {
  type: string;
  wrapped?: Shape;
  entries?: Record<string, Shape>;
  item?: Shape;
  options?: readonly unknown[];
}

/** Validates a tool's arguments, first mending the slips of type that models make and that have only one reading. */
export function parseArguments(tool: Tool, input: unknown): unknown {
  const refuse = (problem: string): Failure => new Failure(`${tool.name} did nothing: ${problem}.`);
  if (nestsDeeperThan(input, NESTING_LIMIT)) throw refuse(`its arguments nest more than ${NESTING_LIMIT} deep`);
  const result = v.safeParse(tool.schema, mend(tool.schema, input ?? {}, refuse), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = v.getDotPath(issue) ?? "the arguments";
  throw refuse(issue.input === undefined ? `${place} is required` : `${place}: ${issue.message.slice(0, 300)}`);
}

function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return limit === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, limit - 1));
}

function mend(shape: Shape, value: unknown, refuse: (problem: string) => Failure): unknown {
  if (shape.wrapped) return value === null ? undefined : mend(shape.wrapped, value, refuse);
  const { type, entries, item, options } = shape;
  if (type === "string" && Number.isSafeInteger(value)) return String(value);
  if (type === "picklist") {
    const word = typeof value === "object" ? undefined : String(value).toLowerCase();
    return options?.find((option) => String(option).toLowerCase() === word) ?? value;
  }
  if (type === "number" && typeof value === "string" && NUMERIC.test(value)) return Number(value);
  if (type === "boolean" && (value === "true" || value === "false")) return value === "true";
  if (item && Array.isArray(value)) return value.map((inner) => mend(item, inner, refuse));
  if (!entries || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) throw refuse(`expected an object with ${Object.keys(entries).join(", ")}, not a list`);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      const entry = Object.hasOwn(entries, key) ? entries[key] : undefined;
      if (entry) return [key, mend(entry, inner, refuse)];
      if (type === "loose_object") return [key, inner];
      throw refuse(`unknown argument ${quoted(key)}; valid ones: ${Object.keys(entries).join(", ") || "none"}`);
    }),
  );
}
