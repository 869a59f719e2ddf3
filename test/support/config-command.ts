// A stand-in for the `umbriel` command's config side, run as `bun config-command.ts ERA ...`. It shares no code with
// the product. `typed` has `config validate` and `config schema`; `early` has only `validate`.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parse } from "smol-toml";

const [era, ...args] = process.argv.slice(2);
const early = era === "early";

const OPTIONS = {
  "include.files": { type: "string_array", format: "path" },
  "include.optional.files": { type: "string_array", format: "path" },
  "general.autostart": { type: "string_array", default: [] },
  "general.mod_key": { type: "enum", values: ["Super", "Alt", "Ctrl", "Shift"] },
  "general.xwayland": { type: "bool", default: true },
  "general.show_cheatsheet": { type: "bool", default: true },
  "appearance.next_weeks_key": { type: "bool" },
  "colors.warning": { type: "color" },
  "environment.<name>": { type: "string" },
  "events.lid_close": { type: "string" },
  "hot_corners.top_left.enabled": { type: "bool" },
  "hot_corners.top_left.action": { type: "string", format: "action" },
  "input.keyboard.layout": { type: "string" },
  "input.touchpad.scroll_factor": { type: "float_or_table", min: 0.1, max: 10 },
  "input.touchpad.scroll_factor.vertical": { type: "float", min: 0.1, max: 10 },
  "input.device[].name": { type: "string" },
  "input.device[].enabled": { type: "bool" },
  "keybinds.<name>": { type: "string_or_table", format: "action" },
  "keybinds.<name>.action": { type: "string", format: "action" },
  "keybinds.<name>.repeat": { type: "bool" },
  "keybinds.<name>.allow_when_locked": { type: "bool" },
  "layout.gap": { type: "int", min: 0, max: 500, default: 8 },
  "layout.mode": { type: "enum", values: ["scrolling", "dwindle", "master"], default: "scrolling" },
  "output.<name>.enabled": { type: "bool" },
  "output.<name>.position": { type: "int_array", min: -100000, max: 100000 },
  "output.<name>.scale": { type: "float", min: 0.25, max: 4 },
  "output.<name>.transform": { type: "enum", values: ["normal", "90", "180", "270"] },
  "scratchpad[].name": { type: "string" },
  "scratchpad[].spawn_when_empty": { type: "string" },
  "security_context_rule[].allow_globals": { type: "string_array" },
  "window_rule[].match.app_id": { type: "string_or_string_array", format: "regex" },
  "window_rule[].default_floating": { type: "bool" },
  "window_rule[].block_capture": { type: "bool" },
  "window_rule[].default_workspace": { type: "int_or_string", min: 1, max: 64 },
  "window_rule[].opacity": { type: "float", min: 0, max: 1 },
};
const ACTIONS = ["spawn", "window-close", "session-quit", "overview-toggle", "workspace-switch"];
ACTIONS.push(early ? "window-set-width" : "window-set-primary-extent");

const schema = new Map(Object.entries(OPTIONS));
for (const path of Object.keys(OPTIONS)) {
  for (const { index, 0: next } of path.matchAll(/\[\]\.|\.<name>|\./g)) {
    const type = { "[].": "array_of_tables", ".<name>": "map", ".": "table" }[next];
    if (!schema.has(path.slice(0, index))) schema.set(path.slice(0, index), { type });
  }
}

const isTable = (value) => typeof value === "object" && !Array.isArray(value);
const diagnostics = [];
const warn = (message) => diagnostics.push(`warning: ${message}`);

function merge(base, overlay) {
  for (const [key, value] of Object.entries(overlay)) {
    if (isTable(base[key]) && isTable(value)) merge(base[key], value);
    else base[key] = !early && isTable(value[0]) && base[key] ? [...base[key], ...value] : value;
  }
  return base;
}

function load(path, seen) {
  if (seen.has(realpathSync(path))) return warn(`include cycle or duplicate skipped: ${realpathSync(path)}`) && {};
  seen.add(realpathSync(path));
  const { include = {}, ...own } = parse(readFileSync(path, "utf8"));
  const base = {};
  for (const entry of [...(include.files ?? []), ...((!early && include.optional?.files) || [])]) {
    const expanded = entry.replace(/^~/, "$HOME").replace(/\$\{?(\w+)\}?/g, (_, name) => process.env[name] ?? "");
    const target = resolve(dirname(path), expanded);
    if (existsSync(target)) merge(base, load(target, seen));
    else if (include.files?.includes(entry)) warn(`${path}:1:1: include not found: ${target} (from ${path})`);
  }
  return merge(base, own);
}

function check(table, pattern, shown) {
  for (const [key, value] of Object.entries(table)) {
    const path = pattern + (schema.has(pattern + key) ? key : "<name>");
    const name = shown + key;
    const { type, min, max, format } = schema.get(path) ?? {};
    const expected = { int: "number", float: "number", bool: "boolean", string: "string", enum: "string" }[type];
    if (!type) warn(`unknown key ${name}`);
    else if (type === "array_of_tables")
      for (const [at, rule] of value.entries()) check(rule, `${path}[].`, `${name}[${at}].`);
    else if (expected && typeof value !== expected) warn(`ignoring ${name} (expected ${expected})`);
    else if (/^(int|string)_array$/.test(type) && !Array.isArray(value)) warn(`ignoring ${name} (expected array)`);
    else if (isTable(value)) check(value, `${path}.`, `${name}.`);
    else if (value < min || value > max) warn(`${name} = ${value} out of range, clamped`);
    else if (format === "regex" && /^\(+$/.test(value)) warn(`invalid regex in ${name}`);
    else if (format === "action" && !ACTIONS.includes(value.split(early ? ":" : " ")[0])) {
      warn(`ignoring keybind '${key}' (unknown action '${value}')`);
    }
  }
}

function validate(path) {
  try {
    const config = load(path, new Set());
    check(config, "", "");
    if (config.input?.device?.some(({ name }) => !name)) diagnostics.push("error: input.device must set name");
  } catch (error) {
    diagnostics.push(`error: ${path}:${error.line}:${error.column}: ${error.message.split("\n")[0]}`);
  }
  if (diagnostics.length === 0) return console.log(`config: ok (${path})`);
  console.error([...diagnostics, ...(early ? [] : ["configuration invalid"])].join("\n"));
  process.exitCode = Number(!early || diagnostics.some((line) => line.startsWith("error")));
}

const commands = early ? ["validate [-c <config>]"] : ["config validate [-c <config>]", "config schema [--json]"];
const help = `Usage: umbriel [-c <config>]\n${commands.map((command) => `       umbriel ${command}`).join("\n")}`;
const usages = ACTIONS.map((name) => `  ${name}${early ? ":" : " "}<argument>`);
const options = [...schema].map(([path, option]) => ({ path, ...option }));
const printed = {
  "--version": early ? "umbriel 0.1.0" : "umbriel 0.1.0 (1a2b3c4)",
  "--help": help,
  "msg --help": `Usage: umbriel msg <action> [args...]\n\nAvailable actions:\n${usages.join("\n")}`,
  "config schema --json": !early && JSON.stringify({ version: "0.1.0", revision: "1a2b3c4", options }, null, 2),
}[args.join(" ")];

if (printed) console.log(printed);
else if (args.slice(0, -1).join(" ") === (early ? "validate -c" : "config validate -c")) validate(args.at(-1));
else {
  console.error(help);
  process.exitCode = 1;
}
