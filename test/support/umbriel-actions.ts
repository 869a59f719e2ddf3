import { Rejection, reject } from "./umbriel-model";

// The stand-in's own reading of both dialects. It shares no code with the adapter that it checks.

const ALL = ["early", "mid", "typed"];
const COLON = ["early", "mid"];
const LATER = ["mid", "typed"];
const LAYOUTS = {
  early: ["scrolling", "dwindle"],
  mid: ["scrolling", "dwindle", "master", "floating"],
  typed: ["scrolling", "dwindle", "master", "stacking"],
};

const onTarget = (job) => (model, args) => model.target && job(model, model.target, args);
const byId = (model, { window }) => (window ? model.window(window) : (model.active ?? model.target));
const recordedOnly = () => {};

function resolve(model, { workspace, output }, era) {
  const home = output ? model.output(output) : model.pointerOutput;
  const byName = era === "early" || typeof workspace === "string";
  const named = (list) => list.find((each) => (era === "early" ? model.nameOf(each) : each.name) === String(workspace));
  const last = !home.names && typeof workspace === "number" ? home.workspaces.at(-1) : undefined;
  const local = (byName ? named(home.workspaces) : home.workspaces[workspace - 1]) ?? last;
  return (
    local ?? (byName && !output ? named(model.workspaces) : undefined) ?? reject(`unknown workspace: ${workspace}`)
  );
}

function moveToWorkspace(model, args, era) {
  const workspace = resolve(model, args, era);
  const recent = model.windows.find((window) => window.workspace.output.shown === window.workspace);
  if (!recent) return model.switchTo(workspace);
  model.moveTo(recent, workspace);
  if (era !== "early") model.pointerOutput = workspace.output;
}

function size(axis, growsBackwards = false) {
  return (model, { fraction, delta }, era) => {
    const window = model.target;
    const column = model.columnOf(window);
    if (column && axis === "width") column.fraction = Math.min(Math.max(fraction ?? column.fraction + delta, 0.1), 1);
    if (!window?.float || era === "early") return;
    const extent = model.usable(window.workspace.output)[axis];
    const length = Math.round(fraction ? fraction * extent : window.float[axis] + delta * extent);
    if (growsBackwards) window.float[axis === "width" ? "x" : "y"] -= length - window.float[axis];
    window.float[axis] = length;
  };
}

function focusWarp(model, { window }) {
  model.focus(model.window(window));
  model.pointerOutput = model.window(window).workspace.output;
}

function close(model, args) {
  const window = byId(model, args);
  if (window) model.close(window);
}

function toggleFloating(model, { window }) {
  const target = window ? model.window(window) : model.target;
  if (target) model.toggleFloating(target);
}

function togglePinned(model) {
  const window = byId(model, {});
  if (window && !window.float) model.toggleFloating(window);
  if (window) window.pinned = !window.pinned;
}

function moveBy(model, args) {
  const { float } = byId(model, args) ?? reject("no focused window");
  if (float) Object.assign(float, { x: float.x + args.dx, y: float.y + args.dy });
}

/** Name, eras, fields (`?` marks an optional one) and effect. */
const ACTIONS = [
  ["spawn", ALL, "command", recordedOnly],
  ["session-quit", ALL, "skip_confirmation?", recordedOnly],
  ["config-reload", ALL, "", recordedOnly],
  ["scratchpad-toggle", ALL, "scratchpad?", recordedOnly],
  ["dpms-off", LATER, "output?", recordedOnly],
  ["output-disable", LATER, "output", recordedOnly],
  ["overview-open", ALL, "", (model) => model.setOverview(true)],
  ["overview-close", ALL, "", (model) => model.setOverview(false)],
  ["window-focus", ALL, "window", (model, { window }) => model.focus(model.window(window))],
  ["window-focus-warp", LATER, "window", focusWarp],
  ["window-close", ALL, "window?", close],
  ["window-kill", LATER, "window?", close],
  ["window-toggle-floating", ["early"], "", toggleFloating],
  ["window-toggle-floating", LATER, "window?", toggleFloating],
  [
    "window-toggle-fullscreen",
    ALL,
    "",
    onTarget((_, window) => Object.assign(window, { fullscreen: !window.fullscreen })),
  ],
  ["window-toggle-pinned", ALL, "", togglePinned],
  ["window-move-by", LATER, "dx dy window?", moveBy],
  ["window-set-width", COLON, "fraction", size("width")],
  ["window-set-height", ["mid"], "fraction", size("height")],
  ["window-modify-width", COLON, "delta", size("width")],
  ["window-modify-height", ["mid"], "delta", size("height")],
  ["window-set-primary-extent", ["typed"], "fraction", size("width")],
  ["window-set-secondary-extent", ["typed"], "fraction", size("height")],
  ["window-modify-width-left", ["typed"], "delta", size("width", true)],
  ["window-modify-width-right", ["typed"], "delta", size("width")],
  ["window-modify-height-up", ["typed"], "delta", size("height", true)],
  ["window-modify-height-down", ["typed"], "delta", size("height")],
  ["window-swap-next", LATER, "", onTarget((model, window) => model.trade(window, 1, true))],
  ["window-swap-previous", LATER, "", onTarget((model, window) => model.trade(window, -1, true))],
  ["window-move-down", ALL, "", onTarget((model, window) => model.trade(window, 1, false))],
  ["window-move-up", ALL, "", onTarget((model, window) => model.trade(window, -1, false))],
  ["column-move-right", ALL, "", onTarget((model, window) => model.moveColumn(window, 1))],
  ["column-move-left", ALL, "", onTarget((model, window) => model.moveColumn(window, -1))],
  ["column-move-to-last", LATER, "", onTarget((model, window) => model.moveColumn(window, Infinity))],
  ["window-consume-left", ALL, "", onTarget((model, window) => model.consume(window, -1))],
  ["window-expel-right", ["early"], "", onTarget((model, window) => model.expel(window))],
  [
    "window-consume-or-expel-right",
    LATER,
    "",
    onTarget((model, window) => model.expel(window) || model.consume(window, 1)),
  ],
  ["workspace-switch", ALL, "workspace output?", (model, args, era) => model.switchTo(resolve(model, args, era))],
  ["window-move-to-workspace", ALL, "workspace output?", moveToWorkspace],
  ["workspace-set-layout", ALL, "layout", (model, { layout }) => Object.assign(model.pointerOutput.shown, { layout })],
];

function lookUp(name, era) {
  const [, , fields, run] = ACTIONS.find((action) => action[0] === name && action[1].includes(era)) ?? [];
  return run && { fields: fields.split(" ").filter(Boolean), run };
}

/** What is wrong with a field's value, in Umbriel's words. */
function problem(field, value, era) {
  if (field === "skip_confirmation") return typeof value !== "boolean" && `"${field}" must be a boolean`;
  if (field === "dx" || field === "dy") return !Number.isInteger(value) && `"${field}" must be an integer`;
  if (field === "workspace" && Number.isInteger(value)) {
    return (value < 1 || value > 64) && '"workspace" position must be 1 to 64';
  }
  if (field === "fraction" || field === "delta") {
    if (typeof value !== "number") return `"${field}" must be a number`;
    if (field === "delta")
      return (!value || Math.abs(value) > 0.9) && '"delta" must be non-zero and within -0.9 to 0.9';
    return (value < 0.1 || value > (era === "typed" ? 4 : 1)) && '"fraction" must be 0.1 to 4';
  }
  if (typeof value !== "string" || !value) return `"${field}" must be a non-empty string`;
  return field === "layout" && !LAYOUTS[era].includes(value) && `unknown layout "${value}"`;
}

function check(fields, args, era) {
  const extra = Object.keys(args).find((key) => !fields.includes(key) && !fields.includes(`${key}?`));
  if (extra) return `unknown field "${extra}"`;
  const missing = fields.find((field) => !field.endsWith("?") && !(field in args));
  if (missing) return `missing "${missing}"`;
  return Object.entries(args)
    .map(([field, value]) => problem(field, value, era))
    .find(Boolean);
}

export function readTyped({ cmd: _, action: name, ...args }) {
  if (typeof name !== "string") reject('missing "action"');
  const { fields, run } = lookUp(name, "typed") ?? reject(`unknown action: ${name}`);
  const detail = check(fields, args, "typed");
  return detail ? reject(`invalid arguments for ${name}: ${detail}`) : { name, args, run };
}

function colonValue(field, text, era) {
  if (field === "skip_confirmation") return text === "skip-confirmation" || text;
  if (field === "workspace" && /^\d+$/.test(text)) return Number(text);
  if (field === "workspace" && era !== "early") return text.replace(/^"(.+)"$/, "$1");
  return ["dx", "dy", "fraction", "delta"].includes(field) && text.trim() === text && text ? Number(text) : text;
}

export function readColon(text, era) {
  const unknown = new Rejection(`unknown action: ${text}`);
  const [, name, rest] = /^([^:]*)(?::(.*))?$/s.exec(text);
  const action = lookUp(name, era);
  if (!action) throw unknown;
  const { fields, run } = action;
  const parts = rest === undefined ? [] : fields.length > 1 ? rest.split("/") : [rest];
  if (parts.length > fields.length) throw unknown;
  const names = fields.map((field) => field.replace("?", ""));
  const args = Object.fromEntries(parts.map((part, place) => [names[place], colonValue(names[place], part, era)]));
  if (check(fields, args, era)) throw unknown;
  return { name, args, run };
}
