import { centre, contains } from "../../base/geometry";
import type { Desktop } from "../../desktop/desktop";
import type { Item } from "./items";

export interface Listed extends Item {
  ref: string;
}

const MOST_REFERENCES = 10_000;

/** Shared by all desktops, so that a reference never comes to mean something else. */
let issued = 0;

/** A control is known by its object, row, role and name, and OCR text by its words and its place in its window. */
export function isSame(a: Item, b: Item): boolean {
  return keyOf(a) === keyOf(b) && inSamePlace(a, b);
}

function inSamePlace(a: Item, b: Item): boolean {
  if (a.control) return true;
  const [from, to] = [a.window?.box ?? { x: 0, y: 0 }, b.window?.box ?? { x: 0, y: 0 }];
  return contains(b.box, centre({ ...a.box, x: a.box.x + to.x - from.x, y: a.box.y + to.y - from.y }));
}

function keyOf({ window, control, role, name }: Item): string {
  return `${window?.id}\0${control?.source.id}\0${control?.row}\0${role}\0${name}`;
}

function createRegistry(): Registry {
  return new Registry();
}

export function registryOf(desktop: Desktop): Registry {
  return desktop.once(createRegistry);
}

/** The references given out on one desktop. Those not seen for longest are forgotten. */
export class Registry {
  private readonly byRef = new Map<string, Listed>();
  private readonly byKey = new Map<string, Set<string>>();

  get(ref: string): Listed | undefined {
    return this.byRef.get(ref);
  }

  list(items: readonly Item[]): Listed[] {
    const taken = new Set<string>();
    const listed = items.map((item) => {
      const key = keyOf(item);
      const refs = this.byKey.get(key) ?? new Set();
      const matches = (ref: string): boolean => !taken.has(ref) && inSamePlace(this.byRef.get(ref) ?? item, item);
      const entry = { ...item, ref: refs.values().find(matches) ?? `e${++issued}` };
      taken.add(entry.ref);
      this.byKey.set(key, refs.add(entry.ref));
      this.byRef.delete(entry.ref);
      this.byRef.set(entry.ref, entry);
      return entry;
    });
    for (const oldest of this.byRef.values().take(Math.max(0, this.byRef.size - MOST_REFERENCES))) this.forget(oldest);
    return listed;
  }

  private forget(entry: Listed): void {
    this.byRef.delete(entry.ref);
    const refs = this.byKey.get(keyOf(entry));
    refs?.delete(entry.ref);
    if (refs?.size === 0) this.byKey.delete(keyOf(entry));
  }
}
