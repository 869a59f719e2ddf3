import * as v from "valibot";
import { Failure } from "../base/failure";
import { parseChord } from "../desktop/chord";
import type { Hands } from "../desktop/input-guards";
import { type Aim, click, drag, movePointer, scroll } from "../desktop/pointing";
import { checkTypable, pressChord, typeText } from "../desktop/typing";
import { coordinate, described, flag, integer, name } from "./schemas";
import { type Call, defineTool, type Tool } from "./tool";

const giving = { profile: "no-exec", effect: "input" } as const;
const optionalCoordinate = v.optional(coordinate);
const optionalName = v.optional(name);
const place = { x: optionalCoordinate, y: optionalCoordinate, window_id: optionalName, ref: optionalName };
const button = v.optional(v.picklist(["left", "right", "middle", "side", "forward"]));

interface Place {
  x?: number;
  y?: number;
  window_id?: string;
  ref?: string;
}

export async function handsFor(call: Call): Promise<Hands> {
  return { desktop: await call.desktop(), allowHostInput: call.options.allowHostInput, signal: call.signal };
}

/** `prefix` is that of the arguments' names. */
function checkPlace({ x, y, window_id, ref }: Place, required: boolean, prefix = ""): void {
  const given = [x, y].filter((value) => value !== undefined).length;
  if (ref ? given === 0 : given === 2 || (given === 0 && !required && !window_id)) return;
  throw new Failure(`No input was sent: give both ${prefix}x and ${prefix}y, or else ${prefix}ref.`);
}

async function aimAt(hands: Hands, { x = 0, y = 0, window_id, ref }: Place): Promise<Aim> {
  if (!ref) return window_id ? { point: { x, y }, insideWindow: window_id } : { point: { x, y } };
  const { resolveReference } = await import("../screen/observe/references");
  const target = await resolveReference(hands.desktop, ref, hands.signal);
  if (window_id && target.window?.id !== window_id) {
    throw new Failure(`No input was sent: ${ref} is not in window ${window_id}.`);
  }
  return target;
}

/** Undefined for where the pointer is. */
async function aimIfGiven(hands: Hands, at: Place): Promise<Aim | undefined> {
  return at.ref || at.x !== undefined ? aimAt(hands, at) : undefined;
}

export const inputTools: Tool[] = [
  defineTool({
    name: "mouse_move",
    description: "Move the pointer to x and y, or to a ref from observe.",
    ...giving,
    input: place,
    check: (at) => checkPlace(at, true),
    async run(input, call) {
      const hands = await handsFor(call);
      return movePointer(hands, await aimAt(hands, input));
    },
  }),
  defineTool({
    name: "mouse_click",
    description: "Click at x and y, on a ref from observe, or where the pointer is.",
    ...giving,
    input: {
      ...place,
      button,
      double: flag,
      triple: flag,
      modifiers: v.optional(v.array(v.picklist(["ctrl", "shift", "alt", "super"]))),
    },
    check: (at) => checkPlace(at, false),
    async run({ button, double, triple, modifiers, ...at }, call) {
      const hands = await handsFor(call);
      const count = triple ? 3 : double ? 2 : 1;
      return click(hands, await aimIfGiven(hands, at), { button, count, modifiers: [...new Set(modifiers)] });
    },
  }),
  defineTool({
    name: "mouse_scroll",
    description: "Turn the wheel by amount notches (default 3, down), at a point or ref, or where the pointer is.",
    ...giving,
    input: {
      direction: v.optional(v.picklist(["up", "down", "left", "right"])),
      amount: v.optional(integer(1, 1000)),
      ...place,
    },
    check: (at) => checkPlace(at, false),
    async run({ direction = "down", amount = 3, ...at }, call) {
      const hands = await handsFor(call);
      return scroll(hands, await aimIfGiven(hands, at), direction, amount);
    },
  }),
  defineTool({
    name: "mouse_drag",
    description: "Press, move and release, between points or refs: select, slide or drag and drop.",
    ...giving,
    input: {
      from_x: optionalCoordinate,
      from_y: optionalCoordinate,
      to_x: optionalCoordinate,
      to_y: optionalCoordinate,
      from_ref: optionalName,
      to_ref: optionalName,
      window_id: optionalName,
      button,
    },
    check({ from_x, from_y, from_ref, to_x, to_y, to_ref }) {
      checkPlace({ x: from_x, y: from_y, ref: from_ref }, true, "from_");
      checkPlace({ x: to_x, y: to_y, ref: to_ref }, true, "to_");
    },
    async run({ from_x, from_y, from_ref, to_x, to_y, to_ref, window_id, button = "left" }, call) {
      const hands = await handsFor(call);
      const from = await aimAt(hands, { x: from_x, y: from_y, ref: from_ref, window_id });
      return drag(hands, from, await aimAt(hands, { x: to_x, y: to_y, ref: to_ref, window_id }), button);
    },
  }),
  defineTool({
    name: "type_text",
    description:
      "Type any Unicode text; \\n is Return. window_id must already have the keyboard; a ref is focused first.",
    ...giving,
    input: { text: v.string(), window_id: optionalName, ref: optionalName, delay_ms: v.optional(integer(0, 10_000)) },
    check: ({ text }) => checkTypable(text),
    async run({ text, window_id, ref, delay_ms = 0 }, call) {
      const hands = await handsFor(call);
      if (!ref) return typeText(hands, text, window_id, delay_ms);
      if (window_id) await aimAt(hands, { ref, window_id });
      const { focusReference } = await import("../screen/observe/references");
      const field = await focusReference(
        hands.desktop,
        ref,
        async (target) => void (await click(hands, target)),
        call.signal,
      );
      return typeText(hands, text, field.window?.id, delay_ms);
    },
  }),
  defineTool({
    name: "key_press",
    description: "Press one key or chord. window_id must already have the keyboard.",
    ...giving,
    input: {
      keys: described(v.string(), "Such as Return, ctrl+shift+t or ctrl++; any XKB key name"),
      window_id: optionalName,
    },
    check: ({ keys }) => void parseChord(keys),
    run: async ({ keys, window_id }, call) => pressChord(await handsFor(call), keys, window_id),
  }),
];
