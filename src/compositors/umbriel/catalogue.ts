import type { Action } from "../../desktop/controls";

/** An action's arguments, by their field names in a typed request. */
export interface Form {
  /** In the order they are written. */
  fields: string[];
  required: number;
  /** A further optional field, written `--flag VALUE` in words and as one more `/VALUE` after a colon. */
  flag?: "window" | "output";
}

export interface KnownAction {
  form: Form;
  effect: Action["effect"];
}

const NONE: Form = { fields: [], required: 0 };
const one = (field: string, flag?: Form["flag"]): Form => ({ fields: [field], required: 1, flag });
const optional = (field: string, flag?: Form["flag"]): Form => ({ fields: [field], required: 0, flag });

const DIRECTIONS = "left,right,up,down";
const EXTENTS = "primary-extent,secondary-extent,width,height";

// Every era's names. Braces expand as in a shell.
const ACTIONS: [Action["effect"], Form, string][] = [
  ["runs-program", one("command"), "spawn"],
  // An empty scratchpad runs its `spawn_when_empty` command.
  ["runs-program", optional("scratchpad"), "scratchpad-{toggle,window-{cycle,cycle-previous,show-next,show-previous}}"],
  // A config holds commands, and a changed share shows the desktop to other people.
  ["runs-program", NONE, "config-reload screencast-follow-{output,window}"],
  ["runs-program", optional("window"), "screencast-set-window"],
  ["runs-program", optional("output"), "screencast-set-output"],
  ["closes-window", optional("window"), "window-close"],
  ["kills-window", optional("window"), "window-kill"],
  ["quits-session", optional("skip_confirmation"), "session-quit"],
  ["turns-off-output", one("output"), "output-{disable,toggle}"],
  ["turns-off-output", optional("output"), "dpms-off"],
  ["safe", one("window"), "window-{focus,focus-warp}"],
  ["safe", optional("window"), "window-{minimize,toggle-floating} effect-{window,border}-{toggle,reset}"],
  ["safe", { fields: ["anchor", "x", "y"], required: 3, flag: "window" }, "window-move-to"],
  ["safe", { fields: ["dx", "dy"], required: 2, flag: "window" }, "window-move-by"],
  ["safe", one("effect", "window"), "effect-{window,border}-set"],
  ["safe", one("effect", "output"), "effect-screen-set"],
  ["safe", one("effect"), "effect-cursor-set"],
  ["safe", optional("pool", "window"), "effect-{window,border}-cycle"],
  ["safe", optional("pool", "output"), "effect-screen-cycle"],
  ["safe", optional("pool"), "effect-cursor-cycle"],
  ["safe", one("workspace", "output"), "workspace-switch {window,column}-move-to-workspace"],
  ["safe", one("workspace", "output"), "window-move-to-workspace-silent"],
  ["safe", { fields: ["destination", "workspace"], required: 1, flag: "output" }, "workspace-move-to-output"],
  ["safe", one("output"), "output-enable"],
  ["safe", optional("output"), "dpms-on effect-screen-{toggle,reset}"],
  ["safe", optional("scratchpad"), "scratchpad-focus-next window-{move-to,restore-from,toggle}-scratchpad"],
  ["safe", one("fraction"), `window-set-{${EXTENTS}}`],
  ["safe", one("delta"), `window-modify-{${EXTENTS},width-left,width-right,height-up,height-down}`],
  ["safe", { fields: ["layout", "cycle"], required: 1 }, "workspace-set-layout"],
  ["safe", one("region"), "window-{set-region,snap}"],
  ["safe", one("nits", "output"), "output-sdr-white"],
  ["safe", one("index"), "column-focus-tab"],
  ["safe", one("display"), "column-set-display"],
  ["safe", one("submap"), "submap"],
  [
    "safe",
    NONE,
    `window-focus-{${DIRECTIONS},next,previous,last,switch-floating} window-{focus,move}-or-output-{${DIRECTIONS}}
    window-{focus,move}-or-workspace-{up,down} window-toggle-{fullscreen,maximize,maximize-to-edges,pinned}
    window-{center,clear-region,unsnap,restore-minimized,expel-right} window-cycle-{${EXTENTS}}
    window-cycle-{${EXTENTS}}-back window-move-{${DIRECTIONS}} window-swap-{${DIRECTIONS},next,previous}
    window-move-to-workspace-{next,previous,silent-next,silent-previous}
    window-consume-{left,right,from-left,from-right,or-expel-left,or-expel-right}
    {output-focus,window-move-to-output,workspace-move-to-output,workspace-swap-active-output}-{${DIRECTIONS},next,previous}
    column-{center,toggle-tabbed} column-focus-{first,last,tab-next,tab-previous} column-{show,hide,toggle}-tab-bar
    column-move-{left,right,to-first,to-last,tab-next,tab-previous} column-move-to-output-{${DIRECTIONS}}
    column-move-to-workspace-{next,previous} layout-scroll-{${DIRECTIONS},drag} layout-toggle-split
    layout-master-count-{increase,decrease} workspace-{next,previous,focus-last,move-up,move-down,toggle-show-desktop}
    {overview,cheatsheet}-{open,close,toggle} cursor-{hide,show} effect-cursor-{toggle,reset}
    keyboard-layout-next shortcuts-inhibit-toggle screencast-{clear,follow-stop}`,
  ],
];

let known: Map<string, KnownAction> | undefined;

export function knownActions(): ReadonlyMap<string, KnownAction> {
  known ??= new Map(
    ACTIONS.flatMap(([effect, form, patterns]) =>
      patterns
        .split(/\s+/)
        .flatMap((pattern) => Bun.$.braces(pattern))
        .map((name): [string, KnownAction] => [name, { form, effect }]),
    ),
  );
  return known;
}

const RENAMED: [string, string][] = [
  ["window-snap", "window-set-region"],
  ["window-unsnap", "window-clear-region"],
  ...["set-*", "modify-*", "cycle-*", "cycle-*-back"].flatMap((pattern): [string, string][] => [
    [`window-${pattern.replace("*", "width")}`, `window-${pattern.replace("*", "primary-extent")}`],
    [`window-${pattern.replace("*", "height")}`, `window-${pattern.replace("*", "secondary-extent")}`],
  ]),
];

/** What the same action is called in older or newer builds. No build knows both names. */
export function otherName(name: string): string | undefined {
  return RENAMED.find((pair) => pair.includes(name))?.find((other) => other !== name);
}
