import * as v from "valibot";
import { type Bus, BusFailure, PROPERTIES } from "../../base/dbus";
import type { Box, Point } from "../../base/geometry";

/** Bit positions in an AT-SPI state set. */
const STATES = {
  active: 1,
  checked: 4,
  editable: 7,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  mixed: 32,
  required: 33,
  invalid: 36,
  readOnly: 43,
} as const;
export type State = keyof typeof STATES;

export class States {
  constructor(private readonly words: readonly number[]) {}

  has(state: State): boolean {
    const bit = STATES[state];
    return (((this.words[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
  }
}

export interface Facts {
  role: number;
  states: States;
  name: string;
}

/** Wayland clients know no screen, so `screen` only differs in being shared by a window and its popups. */
export type Space = "screen" | "window";
const SPACES: Record<Space, number> = { screen: 0, window: 1 };

const ANSWER_MS = 2000;
const LABELLED_BY = 2;
const LINE = 3;
const NOTHING = "/org/a11y/atspi/null";

const number = v.number();
const string = v.string();
const numbers = v.array(number);
const address = v.tuple([string, string]);
const addresses = v.array(address);
const extents = v.pipe(
  v.tuple([number, number, number, number]),
  v.transform(([x, y, width, height]) => ({ x, y, width, height })),
);
const relations = v.array(v.tuple([number, addresses]));
const attributes = v.record(string, string);
const textRun = v.tuple([string]);
const unused = v.unknown();
const cacheItems = v.array(v.tuple([address, unused, unused, unused, unused, unused, string, number, unused, numbers]));

/** One object of an application's AT-SPI tree. Every method is one round trip to that application. */
export class Accessible {
  readonly id: string;

  constructor(
    private readonly bus: Bus,
    readonly owner: string,
    readonly path: string,
  ) {
    this.id = owner + path;
  }

  role(): Promise<number> {
    return this.call("Accessible", "GetRole", number);
  }

  async states(): Promise<States> {
    return new States(await this.call("Accessible", "GetState", numbers));
  }

  name(): Promise<string> {
    return this.get("Accessible", "Name", string);
  }

  description(): Promise<string> {
    return this.get("Accessible", "Description", string);
  }

  attributes(): Promise<Record<string, string>> {
    return this.call("Accessible", "GetAttributes", attributes);
  }

  toolkit(): Promise<string> {
    return this.get("Application", "ToolkitName", string);
  }

  async parent(): Promise<Accessible | undefined> {
    return this.at(await this.get("Accessible", "Parent", address));
  }

  childCount(): Promise<number> {
    return this.get("Accessible", "ChildCount", number);
  }

  async children(): Promise<Accessible[]> {
    return (await this.call("Accessible", "GetChildren", addresses)).flatMap((child) => this.at(child) ?? []);
  }

  async selectedChild(): Promise<Accessible | undefined> {
    return this.at(await this.call("Selection", "GetSelectedChild", address, "i", [0]));
  }

  async label(): Promise<Accessible | undefined> {
    const all = await this.call("Accessible", "GetRelationSet", relations);
    const label = all.find(([kind]) => kind === LABELLED_BY)?.[1][0];
    return label && this.at(label);
  }

  box(space: Space): Promise<Box> {
    return this.call("Component", "GetExtents", extents, "u", [SPACES[space]]);
  }

  firstCharacterBox(space: Space): Promise<Box> {
    return this.call("Text", "GetCharacterExtents", extents, "iu", [0, SPACES[space]]);
  }

  async descendantAt({ x, y }: Point, space: Space): Promise<Accessible | undefined> {
    return this.at(await this.call("Component", "GetAccessibleAtPoint", address, "iiu", [x, y, SPACES[space]]));
  }

  firstAction(): Promise<string> {
    return this.call("Action", "GetName", string, "i", [0]);
  }

  number(): Promise<number> {
    return this.get("Value", "CurrentValue", number);
  }

  textLength(): Promise<number> {
    return this.get("Text", "CharacterCount", number);
  }

  text(length: number): Promise<string> {
    return this.call("Text", "GetText", string, "ii", [0, length]);
  }

  async firstLine(): Promise<string> {
    return (await this.call("Text", "GetStringAtOffset", textRun, "iu", [0, LINE]))[0];
  }

  async moveCaret(offset: number): Promise<void> {
    await this.call("Text", "SetCaretOffset", unused, "i", [offset]);
  }

  /** What the whole application has cached, by id. */
  async cachedFacts(): Promise<Map<string, Facts>> {
    const cache = new Accessible(this.bus, this.owner, "/org/a11y/atspi/cache");
    const items = await cache.call("Cache", "GetItems", cacheItems);
    return new Map(
      items.map(([[owner, path], , , , , , name, role, , states]) => [
        owner + path,
        { name, role, states: new States(states) },
      ]),
    );
  }

  private at([owner, path]: [string, string]): Accessible | undefined {
    return path === NOTHING ? undefined : new Accessible(this.bus, owner || this.owner, path);
  }

  private get<Value>(part: string, property: string, value: v.GenericSchema<unknown, Value>): Promise<Value> {
    return this.call(PROPERTIES, "Get", value, "ss", [`org.a11y.atspi.${part}`, property]);
  }

  private call<Reply>(
    part: string,
    member: string,
    reply: v.GenericSchema<unknown, Reply>,
    signature?: string,
    body?: unknown[],
  ): Promise<Reply> {
    const { owner: destination, path } = this;
    const name = part === PROPERTIES ? part : `org.a11y.atspi.${part}`;
    return this.bus.call(
      {
        destination,
        path,
        interface: name,
        member,
        signature,
        body,
        timeoutMs: ANSWER_MS,
        autoStart: false,
        repeated: true,
      },
      reply,
    );
  }
}

export function isSilence(error: unknown): boolean {
  return error instanceof BusFailure && error.errorName.endsWith(".NoReply");
}

/** Undefined when the object has gone or lacks that interface. An application that is silent still fails. */
export function optional<Value>(answer: Promise<Value>): Promise<Value | undefined> {
  return answer.catch((error) => {
    if (isSilence(error)) throw error;
    return undefined;
  });
}
