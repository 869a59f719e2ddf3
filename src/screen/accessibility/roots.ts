import * as v from "valibot";
import { BUS_DAEMON, type Bus, busAt, sessionBus } from "../../base/dbus";
import type { Box } from "../../base/geometry";
import type { Environment } from "../../base/program";
import type { Window } from "../../desktop/model";
import { Accessible, optional, type Space } from "./accessible";
import { aroundFrame, cutOff, insideShadow, onto, type Placement, sameShape, sameSize } from "./placement";

/** The top of one window's tree. */
export interface Root {
  frame: Accessible;
  /** The application's other top-level objects that are on screen and are no windows: menus, perhaps. */
  popups: Accessible[];
  isGtk4: boolean;
  space: Space;
  /** Chromium's, before anything has asked for it. */
  asleep: boolean;
  place: Placement;
}

interface TopLevel {
  frame: Accessible;
  name: string;
  active: boolean;
  box: Box;
}

const LAUNCHER = { destination: "org.a11y.Bus", path: "/org/a11y/bus", interface: "org.a11y.Bus" };
const DEEPEST_CONTENT = 4;

/**
 * Finds which tree is `window`'s and where it lies. `unplaced` when its application has trees, but none that is
 * certainly this window's: a guess would put clicks in the wrong place. `owner` is the bus name it was last found at.
 */
export async function findRoot(
  env: Environment,
  window: Window,
  windows: readonly Window[],
  owner: string | undefined,
): Promise<Root | "absent" | "unplaced"> {
  const applications = await applicationsOn(env).catch(() => []);
  const own = applications.filter(({ application, pid }) => pid === window.pid || application.owner === owner);
  // A compositor may report no process, and a sandbox or an X11 bridge may stand in for the real one.
  const strangers = applications.filter(({ pid }) => !windows.some((other) => other.pid === pid));
  const found = await Promise.all(
    own.length > 0
      ? own.map(({ application }) => rootsIn(application, window, windows, true))
      : strangers.map(({ application }) => rootsIn(application, window, windows, false).catch(() => [])),
  );
  const [root, rival] = found.flat();
  if (root && !rival) return root;
  return root || own.length > 0 ? "unplaced" : "absent";
}

async function accessibilityBus(env: Environment): Promise<Bus> {
  // Programs that have a tree have started the bus already.
  const getAddress = { ...LAUNCHER, member: "GetAddress", autoStart: false };
  return busAt(env.AT_SPI_BUS_ADDRESS || (await (await sessionBus(env)).call(getAddress, v.string())));
}

async function applicationsOn(env: Environment): Promise<{ application: Accessible; pid: number }[]> {
  const bus = await accessibilityBus(env);
  const registry = new Accessible(bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root");
  const applications = (await registry.children()).map(async (application) => {
    const question = { ...BUS_DAEMON, member: "GetConnectionUnixProcessID", signature: "s", body: [application.owner] };
    const pid = await optional(bus.call(question, v.number()));
    return pid === undefined ? [] : { application, pid };
  });
  return (await Promise.all(applications)).flat();
}

async function rootsIn(
  application: Accessible,
  window: Window,
  windows: readonly Window[],
  sameProcess: boolean,
): Promise<Root[]> {
  const [toolkit, frames] = await Promise.all([application.toolkit(), application.children()]);
  // GTK 3 calls itself "gtk". GTK 4 has no screen coordinates, and needs none: its popups are part of the window.
  const isGtk4 = toolkit === "GTK";
  const space = isGtk4 ? "window" : "screen";
  const tops = (await Promise.all(frames.map((frame) => optional(topLevel(frame, space))))).flatMap((top) => top ?? []);
  const isTitleOf = (top: TopLevel, { title }: Window): boolean => top.name !== "" && top.name === title;
  const titled = tops.filter((top) => isTitleOf(top, window));
  const unclaimed = tops.filter((top) => !windows.some((other) => isTitleOf(top, other)));
  const hasTwin = windows.some(({ id, title }) => id !== window.id && title === window.title);
  const isCredible = (top: TopLevel): boolean =>
    sameProcess || (isTitleOf(top, window) && !hasTwin) || (top.active && window.hasKeyboard);
  const fitting = await Promise.all(
    (titled.length > 0 ? titled : unclaimed).filter(isCredible).map(async (top) => {
      const asleep = toolkit === "Chromium" && (await showsNothing(top.frame));
      const content = asleep ? top.box : await contentOf(top, window, toolkit, space);
      return content ? { ...top, content, asleep } : [];
    }),
  ).then((all) => all.flat());
  const chosen = fitting.length > 1 ? fitting.filter(({ active }) => active === window.hasKeyboard) : fitting;
  return chosen.map(({ frame, content, asleep }) => ({
    frame,
    asleep,
    popups:
      window.hasKeyboard && !isGtk4
        ? tops.flatMap((top) => (top.name === "" && top.frame !== frame ? top.frame : []))
        : [],
    isGtk4,
    space,
    place: onto(content, window.box),
  }));
}

async function topLevel(frame: Accessible, space: Space): Promise<TopLevel | undefined> {
  const [states, name, box] = await Promise.all([frame.states(), frame.name(), frame.box(space)]);
  return states.has("showing") ? { frame, name, active: states.has("active"), box } : undefined;
}

async function showsNothing(frame: Accessible): Promise<boolean> {
  const states = await Promise.all((await frame.children()).map((child) => optional(child.states())));
  return !states.some((each) => each?.has("showing"));
}

/** The part of the application's coordinates that the compositor's box for the window stands for. */
async function contentOf(
  { frame, box }: TopLevel,
  window: Window,
  toolkit: string,
  space: Space,
): Promise<Box | undefined> {
  if (sameSize(box, window.box) || (window.xwayland && sameShape(box, window.box))) return box;
  if (toolkit === "Qt") return aroundFrame(box, window.box);
  if (toolkit === "GTK") return cutOff(box, window.box);
  let level = [frame];
  for (let depth = 0; depth < DEEPEST_CONTENT; depth++) {
    const children = (await Promise.all(level.map((parent) => parent.children()))).flat();
    const boxes = await Promise.all(children.map((child) => optional(child.box(space))));
    const parts = boxes.flatMap((part) => (part && part.width > 1 && part.height > 1 ? part : []));
    const content = insideShadow(box, parts, window.box);
    if (content) return content;
    // No part reaches the side of a GTK 3 frame that includes a shadow.
    if (
      toolkit === "gtk" &&
      depth === 0 &&
      parts.some(({ x, width }) => x === box.x || x + width === box.x + box.width)
    )
      return cutOff(box, window.box);
    level = children.filter((_, index) => (boxes[index]?.width ?? 0) > window.box.width);
  }
  return undefined;
}
