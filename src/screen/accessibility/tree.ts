import { type Box, bounds, centre, contains, intersection } from "../../base/geometry";
import { type Accessible, type Facts, optional, type States } from "./accessible";
import { borrowedName, labelOf, numberOf, textOf } from "./fields";
import {
  type Control,
  insidePage,
  isText,
  isTitle,
  joinRuns,
  listed,
  type Node,
  type Surroundings,
  visiblePart,
  wrappedStart,
} from "./nodes";
import { ROLE, roleOf, stateWords } from "./roles";
import type { Root } from "./roots";

export interface Tree {
  controls: Control[];
  /** Some of it was too large to read. */
  partial: boolean;
  /** A click anywhere else would only close it. */
  menuIsOpen: boolean;
  /** The ids of buttons and the like that, while closed, have no bearing on how anything else is read. */
  bystanders: Set<string>;
}

const MOST_OBJECTS = 5000;
const MOST_CELLS = 1000;
/** From this many siblings on, GTK 4's whole cache comes sooner than its answers about each. */
const MANY_SIBLINGS = 40;
const POPUP_LAYER = 100;
/** GTK 4 before 4.12 names an unnamed widget after its class. */
const CLASS_NAME = /^(Gtk|Adw)[A-Z]\w+$/;

/** The controls and text that can be seen in a window whose box is `window`, less the `unwanted` bystanders. */
export async function readTree(root: Root, window: Box, unwanted?: ReadonlySet<string>): Promise<Tree> {
  const walk = new Walk(root, unwanted);
  const around = { place: root.place, clip: window, parent: window, layer: 0 };
  const [own, ...popups] = await Promise.all([
    walk.inside(root.frame, around),
    ...root.popups.map((popup) => walk.inside(popup, { ...around, clip: undefined, layer: POPUP_LAYER })),
  ]);
  // Chromium keeps frames that are not on screen, but none of those holds a menu.
  const menus = popups.filter((controls) => controls.some(({ role }) => role === "menuitem"));
  const controls = [...own, ...menus.flat()].flatMap((control) => {
    const over = walk.covers.filter(({ layer, box }) => layer > control.layer && intersection(box, control.box));
    return over.some(({ box }) => contains(box, centre(control.box)))
      ? []
      : { ...control, overlapped: over.length > 0 };
  });
  return { controls, partial: walk.partial, menuIsOpen: walk.menuIsOpen, bystanders: walk.bystanders };
}

/** Asks about all siblings at once, and about nothing inside what is hidden. */
class Walk {
  readonly covers: { box: Box; layer: number }[] = [];
  readonly bystanders = new Set<string>();
  partial = false;
  menuIsOpen = false;
  private readonly seen = new Set<string>();
  private cache?: Promise<Map<string, Facts> | undefined>;
  private facts?: Map<string, Facts>;

  constructor(
    private readonly root: Root,
    private readonly unwanted?: ReadonlySet<string>,
  ) {}

  async inside(parent: Accessible, around: Surroundings): Promise<Control[]> {
    const all = ((await optional(parent.children())) ?? []).filter(({ id }) => !this.seen.has(id));
    const children = all.slice(0, MOST_OBJECTS - this.seen.size);
    if (children.length < all.length) this.partial = true;
    for (const { id } of children) this.seen.add(id);
    if (this.root.isGtk4 && children.length >= MANY_SIBLINGS) {
      this.cache ??= optional(parent.cachedFacts());
      this.facts = await this.cache;
    }
    // Stage by stage, so that each leaves in one write. Following up every answer as it comes wakes both sides far more.
    const states = await Promise.all(
      children.map((child) => this.facts?.get(child.id)?.states ?? optional(child.states())),
    );
    const nodes = await Promise.all(
      children.map((child, index) => optional(this.nodeOf(child, states[index], around))),
    );
    const found = await Promise.all(nodes.map((node) => node && optional(this.visit(node))));
    return found.flatMap((controls) => controls ?? []);
  }

  private async nodeOf(source: Accessible, states: States | undefined, outer: Surroundings): Promise<Node | undefined> {
    const { isGtk4, space } = this.root;
    const known = this.facts?.get(source.id);
    if (!states?.has(isGtk4 ? "visible" : "showing")) return undefined;
    if (this.unwanted?.has(source.id) && !states.has("expanded")) return undefined;
    const [number, local] = await Promise.all([known?.role ?? source.role(), optional(source.box(space))]);
    const isOutermostPage = number === ROLE.page && !outer.page && local && local.width > 0;
    const around = isOutermostPage ? insidePage(source, local, outer) : outer;
    const box = local ? around.place(local) : around.parent;
    return { source, number, role: roleOf(number), states, box, around };
  }

  private async visit(node: Node): Promise<Control[]> {
    const { number, role, states, box } = node;
    switch (role.kind) {
      case "skip":
        return [];
      case "field":
        return this.field(node);
      case "control":
        return this.control(node);
      case "parent":
        return number === ROLE.combobox ? this.combobox(node) : this.parent(node);
      case "entry":
        return this.entry(node);
      case "text":
        return this.text(node);
      case "clip":
        return this.within(node, { clip: visiblePart(node) ?? { ...box, width: 0 } });
      case "group":
        return states.has("editable") && states.has("focusable") ? this.field(node) : this.group(node);
    }
  }

  private async within(node: Node, changes: Partial<Surroundings> = {}): Promise<Control[]> {
    // A spreadsheet or a long list would make an object for every cell. OCR reads the visible ones.
    if (node.states.has("managesDescendants") && (await node.source.childCount()) > MOST_CELLS) return [];
    const nested = node.around.nested || (node.role.kind !== "group" && node.role.kind !== "clip");
    return this.inside(node.source, { ...node.around, parent: node.box, nested, ...changes });
  }

  private async nameOf({ source }: Node): Promise<string> {
    const name = this.facts?.get(source.id)?.name ?? (await source.name());
    return this.root.isGtk4 && CLASS_NAME.test(name) ? "" : name;
  }

  private async field(node: Node): Promise<Control[]> {
    if (!visiblePart(node)) return [];
    const { source, states, number } = node;
    const [name, value] = await Promise.all([
      this.nameOf(node).then((own) => own || borrowedName(source)),
      textOf(source, number === ROLE.password, this.root.isGtk4),
    ]);
    const takesText = states.has("editable") && !states.has("readOnly");
    const role = node.role.kind === "field" ? node.role.name : "textbox";
    const own = listed(node, {
      role,
      name,
      value,
      takesText,
      states: [...stateWords(states), ...(takesText ? [] : ["readonly"])],
    });
    return value === undefined ? [...own, ...(await this.within(node))] : own;
  }

  private async control(node: Node): Promise<Control[]> {
    if (!visiblePart(node)) return [];
    const { source, role, states } = node;
    const [own, value, aim, menu] = await Promise.all([
      this.nameOf(node),
      role.name === "slider" || role.name === "progress" ? numberOf(source) : undefined,
      role.name === "link" ? wrappedStart(node) : undefined,
      states.has("expanded") ? this.within(node) : [],
    ]);
    if (own && !node.around.nested) this.bystanders.add(source.id);
    const name = own || (await this.within(node)).find(isText)?.name || (await borrowedName(source));
    const opened = menu.filter(({ layer }) => layer > node.around.layer);
    return [...listed(node, { name, value, aim, takesText: role.name === "terminal" }), ...opened];
  }

  private async combobox(node: Node): Promise<Control[]> {
    if (node.states.has("editable")) return this.field(node);
    const { source } = node;
    const [own, label, inner, choice] = await Promise.all([
      this.nameOf(node),
      labelOf(source),
      this.within(node, { comboBox: node.box }),
      this.choiceOf(source),
    ]);
    const opened = inner.filter(({ layer, takesText }) => takesText || layer > node.around.layer);
    if (opened.some(({ role }) => role === "menuitem")) this.menuIsOpen = true;
    // GTK 3 and Qt name a combo box after its choice.
    const name = label || (own === choice ? "" : own);
    const value = choice ?? (own === name ? inner.find(isText)?.name : own);
    return [...listed(node, { name, value }), ...opened];
  }

  private async choiceOf(combobox: Accessible): Promise<string | undefined> {
    const list = async (): Promise<Accessible | undefined> => (await combobox.children())[0]?.selectedChild();
    const choice = (await optional(combobox.selectedChild())) ?? (await optional(list()));
    return (await choice?.name()) || undefined;
  }

  /** A tab holds its page in GTK 3, and a menu's title holds its items. */
  private async parent(node: Node): Promise<Control[]> {
    const isTab = node.role.name === "tab";
    const [own, inner] = await Promise.all([this.nameOf(node), isTab ? this.within(node) : this.popup(node)]);
    const onIt = (control: Control): boolean => contains(node.box, centre(control.box));
    if (node.number === ROLE.menu && (!own || inner.some(onIt))) return inner;
    const name = own || inner.find((control) => isText(control) && onIt(control))?.name;
    return [...listed(node, { name }), ...inner.filter((control) => !onIt(control) || (isTab && !isText(control)))];
  }

  private async popup(node: Node, box?: Box): Promise<Control[]> {
    const layer = node.around.layer + 1;
    // Nothing of a page is drawn outside it, but for the list of a combo box.
    const isList = node.around.nested && node.number === ROLE.menu;
    const controls = await this.within(node, {
      layer,
      clip: isList ? undefined : node.around.page?.box,
      comboBox: undefined,
    });
    const items = controls.filter((control) => control.layer === layer && control.role.startsWith("menu"));
    if (box || items.length > 0) this.covers.push({ layer, box: box ?? bounds(items.map((item) => item.box)) });
    if (items.length > 0 && !node.around.page) this.menuIsOpen = true;
    return controls;
  }

  private async entry(node: Node): Promise<Control[]> {
    const inner = await this.within(node);
    const [only, another] = inner;
    if (!only) return this.bareEntry(node);
    if (!another && isText(only)) return listed({ ...node, box: only.box }, { name: only.name, aim: only.aim });
    if (node.states.has("selected") && !only.states.includes("selected")) only.states.push("selected");
    const titles = inner.filter(isTitle);
    const title = titles.find(({ name }) => /\p{L}/u.test(name)) ?? titles[0];
    for (const control of inner) if (!isTitle(control)) control.row ??= title?.name;
    return inner;
  }

  private async bareEntry(node: Node): Promise<Control[]> {
    const name = await this.nameOf(node);
    if (name.trim()) return listed(node, { name });
    // Only its action tells a GTK 3 list's tick box from an empty cell.
    const toggles = !node.around.page && (await optional(node.source.firstAction())) === "toggle";
    return toggles ? listed(node, { role: "checkbox" }) : [];
  }

  private async text(node: Node): Promise<Control[]> {
    const name = visiblePart(node) ? await this.nameOf(node) : "";
    if (name) return listed(node, { name, states: [], aim: await wrappedStart(node) });
    // A label on a web page wraps its text and its field.
    return node.around.page && node.number !== ROLE.static ? this.within(node) : [];
  }

  private async group(node: Node): Promise<Control[]> {
    const { number, states, box, around } = node;
    if (number === ROLE.popupMenu) return this.popup(node);
    // Newer GTK 4 leaves a popover unnamed, but a combo box's list is the part that lies outside it.
    const isList = around.comboBox && !contains(around.comboBox, centre(box));
    const isPopover = this.root.isGtk4 && box.width > 0 && (isList || /Popover/.test(await node.source.name()));
    if (isPopover) this.menuIsOpen = true;
    if (isPopover || number === ROLE.dialog || states.has("modal")) return this.popup(node, box);
    return around.page ? joinRuns(await this.within(node)) : this.within(node);
  }
}
