import * as v from "valibot";

// Pieces shared by tool declarations. Every byte of a description is sent to the model on each turn.

/** `schema` with a description for the model. */
export function described<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.description(description));
}

export function integer(min: number, max: number): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
}

/** Checked, but left out of the listed schema: an id, name or search text that is not blank and holds no NUL. */
export const name: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.check((text) => text.trim() !== "", "must not be blank"),
  v.check((text) => text.length <= 4096, "must be at most 4096 characters long"),
  v.check((text) => !text.includes("\0"), "must not contain NUL"),
);

export const coordinate: v.GenericSchema<number> = v.pipe(
  v.number(),
  v.integer(),
  v.check((value) => Math.abs(value) <= 1_000_000, "must be between -1000000 and 1000000"),
);

export const count: v.GenericSchema<number> = v.pipe(
  v.number(),
  v.integer(),
  v.check((value) => value >= 0, "must not be negative"),
);

export const flag = v.optional(v.boolean());
