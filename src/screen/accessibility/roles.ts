import type { States } from "./accessible";

/**
 * - `control` and `field` are listed, and their insides are their own business. A field holds text.
 * - `parent` is listed, and may hold other controls too.
 * - `entry` is a row or cell: listed only when nothing inside it is.
 * - `text` is read, not operated. `clip` cuts off what lies outside it, and `skip` is never worth a look.
 */
export type Kind = "control" | "field" | "parent" | "entry" | "text" | "clip" | "skip" | "group";

/** AT-SPI role numbers that need more than a name. */
export const ROLE = { combobox: 11, dialog: 16, menu: 33, password: 40, popupMenu: 41, static: 116, page: 95 } as const;

const NAMES: Partial<Record<Kind, Record<string, number[]>>> = {
  control: {
    button: [43, 129],
    toggle: [62],
    switch: [130],
    checkbox: [7],
    radio: [44],
    link: [88],
    slider: [15, 51],
    progress: [42, 103],
    column: [10, 57],
    terminal: [60],
  },
  field: { textbox: [61, 77, 79], password: [ROLE.password], spinbutton: [52] },
  parent: { combobox: [ROLE.combobox], menu: [ROLE.menu], menuitem: [8, 35, 45], tab: [37] },
  entry: { item: [26, 32, 91], cell: [47, 56, 58], row: [90], heading: [83] },
  text: { text: [29, 81, ROLE.static], image: [27] },
  clip: { pane: [49, 68, ROLE.page] },
  skip: { decoration: [1, 4, 48, 50, 64] },
};

export interface Role {
  kind: Kind;
  name: string;
}

const ROLES = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) =>
    Object.entries(names).flatMap(([name, numbers]) =>
      numbers.map((number) => [number, { kind, name } as Role] as const),
    ),
  ),
);

export function roleOf(number: number): Role {
  return ROLES.get(number) ?? { kind: "group", name: "group" };
}

const SHOWN_STATES = ["focused", "checked", "mixed", "pressed", "selected", "expanded", "required", "invalid"] as const;

export function stateWords(states: States): string[] {
  const words: string[] = SHOWN_STATES.filter((state) => states.has(state));
  if (!states.has("sensitive")) words.push("disabled");
  return words;
}
