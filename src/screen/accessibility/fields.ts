import { type Accessible, optional } from "./accessible";

/** What a control holds: its text, or only how much of it there is. */
export type Value = string | { hidden: true } | { characters: number };

const LONGEST_VALUE = 1000;
/** Stands in a text for each object nested in it. */
const NESTED_OBJECT = "\ufffc";

export async function textOf(source: Accessible, isPassword: boolean, isGtk4: boolean): Promise<Value | undefined> {
  const characters = await optional(source.textLength());
  if (!characters) return characters === 0 ? "" : undefined;
  if (isPassword) return { hidden: true };
  if (characters > LONGEST_VALUE) return { characters };
  const text = await source.text(characters);
  // GTK 4 calls an entry that draws dots an ordinary one, and hands out its secret. Only a line comes as it is drawn.
  if (isGtk4) {
    const drawn = await optional(source.firstLine());
    if (drawn === undefined || !text.startsWith(drawn)) return { hidden: true };
  }
  return text.includes(NESTED_OBJECT) ? undefined : text;
}

export async function numberOf(source: Accessible): Promise<string | undefined> {
  const number = await optional(source.number());
  return number === undefined ? undefined : String(Number(number.toPrecision(6)));
}

/** For a control with no name of its own: its label, its placeholder or its tooltip. */
export async function borrowedName(source: Accessible): Promise<string> {
  const [label, attributes, description] = await Promise.all([
    labelOf(source),
    optional(source.attributes()),
    optional(source.description()),
  ]);
  return label || attributes?.["placeholder-text"] || attributes?.placeholder || description || "";
}

export async function labelOf(source: Accessible): Promise<string | undefined> {
  return (await optional(source.label()))?.name();
}
