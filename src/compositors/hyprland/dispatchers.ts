import type { ActionHelp } from "../../desktop/controls";
import type { LuaValue } from "./lua";

type Words = (string | undefined)[];

/** A classic dispatcher: its arguments must match `form` whole, and `lua` turns the groups into its Lua twin. */
interface Dispatcher extends ActionHelp {
  form: RegExp;
  lua(words: Words): [name: string, ...args: LuaValue[]];
}

type Row = [usage: string, description: string, form: string, lua: Dispatcher["lua"]];

const TEXT = "(.+)";
const OPTIONAL = "(.+)?";
const WINDOW = "((?:address|pid|tag|(?:initial)?(?:class|title)):.+|active|activewindow|floating|tiled)";
const DIRECTION = "(l|r|u|d)(?:eft|ight|p|own)?";
const PIXELS = "(exact )?(-?\\d{1,6}) (-?\\d{1,6})";
const TO_WORKSPACE = `([^,]+)(?:,${WINDOW})?`;

const byPixels =
  (name: string): Dispatcher["lua"] =>
  ([exact, x, y, window]) => [name, { x: Number(x), y: Number(y), relative: !exact, window }];
const onWindow =
  (name: string, action?: string): Dispatcher["lua"] =>
  ([window]) => [name, { action, window }];
const toWorkspace =
  (follow: boolean): Dispatcher["lua"] =>
  ([workspace, window]) => ["window.move", { workspace, follow, window }];

// biome-ignore format: a table reads best one row to a line
const GROUPS: Record<string, Row[]> = {
  Focus: [
    ["focuswindow <window>", "Focus a window: stableid:<id>, class:<regex> or title:<regex>", WINDOW, onWindow("focus")],
    ["movefocus l|r|u|d", "Move the focus", DIRECTION, ([direction]) => ["focus", { direction }]],
    ["focusmonitor <output>", "Focus an output", TEXT, ([monitor]) => ["focus", { monitor }]],
    ["focuscurrentorlast", "Focus the previous window", "", () => ["focus", { last: true }]],
    ["focusurgentorlast", "Focus the urgent window, or the previous one", "", () => ["focus", { urgent_or_last: true }]],
    ["cyclenext [prev]", "Focus the workspace's next window", "(prev)?", ([back]) => ["window.cycle_next", { next: !back }]],
  ],
  Windows: [
    ["killactive", "Ask the focused window to close", "", () => ["window.close"]],
    ["closewindow <window>", "Ask a window to close", WINDOW, onWindow("window.close")],
    ["forcekillactive", "Kill the focused window's process", "", () => ["window.kill"]],
    ["killwindow <window>", "Kill a window's process", WINDOW, onWindow("window.kill")],
    ["togglefloating [<window>]", "Float or tile a window", `${WINDOW}?`, onWindow("window.float", "toggle")],
    ["setfloating [<window>]", "Float a window", `${WINDOW}?`, onWindow("window.float", "on")],
    ["settiled [<window>]", "Tile a window", `${WINDOW}?`, onWindow("window.float", "off")],
    ["pin [<window>]", "Pin or unpin a floating window", `${WINDOW}?`, onWindow("window.pin", "toggle")],
    ["pseudo [<window>]", "Toggle a window's own size within its tile", `${WINDOW}?`, onWindow("window.pseudo", "toggle")],
    ["fullscreen [0|1 [set|unset]]", "Fill the output (0) or maximize (1)", "(?:([01])(?: (set|unset|toggle))?)?", ([mode, action]) => ["window.fullscreen", { mode, action }]],
    ["centerwindow", "Centre the focused floating window", "", () => ["window.center"]],
    ["bringactivetotop", "Raise the focused window", "", () => ["window.bring_to_top"]],
    ["movewindow l|r|u|d", "Move the focused window in the layout", DIRECTION, ([direction]) => ["window.move", { direction }]],
    ["swapwindow l|r|u|d", "Exchange the focused window with a neighbour", DIRECTION, ([direction]) => ["window.swap", { direction }]],
    ["moveactive [exact] <x> <y>", "Move the focused floating window", PIXELS, byPixels("window.move")],
    ["resizeactive [exact] <x> <y>", "Resize the focused window", PIXELS, byPixels("window.resize")],
    ["movewindowpixel [exact] <x> <y>,<window>", "Move a floating window", `${PIXELS},${WINDOW}`, byPixels("window.move")],
    ["resizewindowpixel [exact] <x> <y>,<window>", "Resize a window", `${PIXELS},${WINDOW}`, byPixels("window.resize")],
  ],
  Layout: [
    ["layoutmsg <message>", "Tell the layout to togglesplit, swapwithmaster, ...", TEXT, ([message = ""]) => ["layout", message]],
    ["togglegroup", "Make or dissolve a group of tabs", "", () => ["group.toggle"]],
    ["changegroupactive f|b", "Show the next or previous tab", "([fb])", ([way]) => [way === "f" ? "group.next" : "group.prev"]],
    ["moveintogroup l|r|u|d", "Join a neighbouring group", DIRECTION, ([into_group]) => ["window.move", { into_group }]],
    ["moveoutofgroup", "Leave the group", "", () => ["window.move", { out_of_group: true }]],
  ],
  Workspaces: [
    ["workspace <workspace>", "Switch to 3, name:<name>, e+1, previous or empty", TEXT, ([workspace]) => ["focus", { workspace }]],
    ["movetoworkspace <workspace>[,<window>]", "Move a window and follow it", TO_WORKSPACE, toWorkspace(true)],
    ["movetoworkspacesilent <workspace>[,<window>]", "Move a window and stay", TO_WORKSPACE, toWorkspace(false)],
    ["togglespecialworkspace [<name>]", "Show or hide a scratchpad", OPTIONAL, ([name = ""]) => ["workspace.toggle_special", name]],
    ["renameworkspace <number> <name>", "Rename a workspace", `(\\d{1,9}) ${TEXT}`, ([workspace, name]) => ["workspace.rename", { workspace, name }]],
    ["movecurrentworkspacetomonitor <output>", "Move the workspace to an output", TEXT, ([monitor]) => ["workspace.move", { monitor }]],
  ],
  System: [
    ["submap <name>|reset", "Switch to another set of key bindings", TEXT, ([name = ""]) => ["submap", name]],
    ["dpms on|off|toggle [<output>]", "Power an output, or all, on or off", `(on|off|toggle)(?: ${TEXT})?`, ([action, monitor]) => ["dpms", { action, monitor }]],
    ["exec <shell command>", "Start a program", TEXT, ([command = ""]) => ["exec_cmd", command]],
    ["exit", "End the session", "", () => ["exit"]],
  ],
};

export const DISPATCHERS: Dispatcher[] = Object.entries(GROUPS).flatMap(([group, rows]) =>
  rows.map(([usage, description, form, lua]) => ({
    group,
    usage,
    description,
    form: new RegExp(`^${form}$`, "s"),
    lua,
  })),
);
