import * as v from "valibot";
import { configApprovals, usersUmbriel, withConfigApproval } from "./approval-config";
import { described, flag, name } from "./schemas";
import { defineTool, type Tool } from "./tool";

const reads = { profile: "read-only", effect: "read" } as const;
const writes = { profile: "no-exec", effect: "change", destructive: true } as const;

const list = described(name, "e.g. window_rule, layer_rule, workspace, scratchpad, input.device");
const position = v.pipe(v.number(), v.integer(), v.minValue(1));
const rule = v.looseObject({});

export const configTools: Tool[] = [
  defineTool({
    name: "umbriel_info",
    description: "Umbriel's version, keyboard layouts, submap, colour and tearing state.",
    ...reads,
    input: {},
    async run(_, call) {
      const { umbrielInfo } = await import("../config");
      return JSON.stringify(await umbrielInfo(await call.environment(), call.signal));
    },
  }),
  defineTool({
    name: "config_options",
    description: "Search Umbriel's config keys, with types, ranges and defaults. No query lists the sections.",
    ...reads,
    input: { query: v.optional(v.string()) },
    async run({ query }, call) {
      const { optionList } = await import("../config");
      return JSON.stringify(await optionList(await usersUmbriel(call), query));
    },
  }),
  defineTool({
    name: "read_config",
    description: "Umbriel's config with its includes, rule positions and validation; or one section, e.g. keybinds.",
    ...reads,
    input: { section: v.optional(name) },
    async run({ section }, call) {
      const { configText } = await import("../config");
      return configText(await usersUmbriel(call), section);
    },
  }),
  defineTool({
    name: "set_option",
    description: "Set an Umbriel option, e.g. layout.gap or output.DP-1.scale. The user approves every config edit.",
    ...writes,
    input: { key: name, value: v.unknown() },
    run: ({ key, value }, call) => withConfigApproval(call, (config) => config.setOption(key, value)),
  }),
  defineTool({
    name: "reset_option",
    description: "Remove an option from the config, so that its default applies.",
    ...writes,
    input: { key: name },
    run: ({ key }, call) => withConfigApproval(call, (config) => config.resetOption(key)),
  }),
  defineTool({
    name: "set_keybind",
    description: "Bind a chord (Mod+Shift+Return) to an action (spawn foot; see list_actions).",
    ...writes,
    input: { chord: name, action: name, repeat: flag },
    run: ({ chord, action, repeat }, call) =>
      withConfigApproval(call, (config) => config.setKeybind(chord, action, repeat)),
  }),
  defineTool({
    name: "remove_keybind",
    description: "Remove a keybind from the config.",
    ...writes,
    input: { chord: name },
    run: ({ chord }, call) => withConfigApproval(call, (config) => config.removeKeybind(chord)),
  }),
  defineTool({
    name: "add_rule",
    description: 'Append a config rule, e.g. {"match.app_id":"^mpv$","default_floating":true}.',
    ...writes,
    input: { list, rule },
    run: ({ list, rule }, call) => withConfigApproval(call, (config) => config.addRule(list, rule)),
  }),
  defineTool({
    name: "replace_rule",
    description: "Replace the whole rule at a position shown by read_config.",
    ...writes,
    input: { list: name, position, rule },
    run: ({ list, position, rule }, call) =>
      withConfigApproval(call, (config) => config.replaceRule(list, position, rule)),
  }),
  defineTool({
    name: "remove_rule",
    description: "Remove the rule at a position shown by read_config.",
    ...writes,
    input: { list: name, position },
    run: ({ list, position }, call) => withConfigApproval(call, (config) => config.removeRule(list, position)),
  }),
  defineTool({
    name: "apply_config_change",
    description: "Write a previewed config change, only after the user saw its diff and approved it.",
    ...writes,
    meta: { "anthropic/requiresUserInteraction": true },
    input: { confirmation: name, backup: v.optional(v.boolean(), true), allow_rest_of_session: flag },
    run: ({ confirmation, backup }, call) => configApprovals.redeem(confirmation, { backup }, call),
  }),
];
