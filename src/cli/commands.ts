import { type Options, PROFILES, TOOLSETS } from "../base/options";
import type { Command, Flag, Given } from "./command";
import { HARNESS_NAMES } from "./harness/names";
import { print } from "./terminal";

const profile = {
  name: "profile",
  value: "PROFILE",
  choices: PROFILES,
  summary: "What the agent may do; full by default",
} satisfies Flag;
const desktop = {
  name: "desktop",
  value: "WHICH",
  choices: ["user", "private"] as const,
  summary: "Work on your desktop (the default) or on a hidden one",
} satisfies Flag;
const toolsets = {
  name: "toolsets",
  value: "A,B",
  choices: TOOLSETS,
  list: true,
  summary: "List only these groups of tools",
} satisfies Flag;
const keepBackups = {
  name: "keep-backups",
  value: "N",
  range: [1, 1000],
  summary: "How many config backups to keep; 5 by default",
} satisfies Flag;
const confirmLaunch = { name: "confirm-launch", summary: "Ask before starting a program" };
const allowHostInput = { name: "allow-host-input", summary: "Allow input to the window that the agent runs in" };
const json = { name: "json", summary: "Print the findings as JSON" };
const noExtension = { name: "no-extension", summary: "For pi: leave out the extension that asks you for approval" };
const yes = { name: "yes", short: "y", summary: "Do not ask" };
const keepBinary = { name: "keep-binary", summary: "Leave the executable in place" };
const check = { name: "check", summary: "Only say whether there is a newer release" };
const harness = { name: "HARNESS", choices: HARNESS_NAMES };
const shell = { name: "SHELL", choices: ["bash", "zsh", "fish"] as const };

const SERVER_FLAGS = [profile, desktop, toolsets, keepBackups, confirmLaunch, allowHostInput];

function serverOptions(given: Given): Options {
  return {
    profile: given.choice(profile) ?? "full",
    desktop: given.choice(desktop) ?? "user",
    toolsets: given.choices(toolsets) ?? TOOLSETS,
    keepBackups: given.number(keepBackups) ?? 5,
    confirmLaunch: given.has(confirmLaunch),
    allowHostInput: given.has(allowHostInput),
  };
}

/** What runs when no command is named. */
export const SERVER: Command = {
  name: "",
  summary:
    "Lets a coding agent operate a Linux Wayland desktop. With no command, serves MCP on standard input and output",
  flags: SERVER_FLAGS,
  async run(given) {
    await (await import("./serve")).serve(serverOptions(given));
    return undefined;
  },
};

/** Each command loads its code only when it runs. */
export const COMMANDS: Command[] = [
  {
    name: "doctor",
    summary: "Check that everything needed is here, and say how to fix what is not",
    flags: [json],
    run: async (given) => (await import("./doctor")).doctor(given.has(json)),
  },
  {
    name: "install",
    summary: "Register this server, with these options, with a coding agent",
    operands: [harness],
    flags: [...SERVER_FLAGS, noExtension],
    run: async (given) =>
      (await import("./install")).install(given.operand(harness), given.words(SERVER_FLAGS), !given.has(noExtension)),
  },
  {
    name: "uninstall",
    summary: "Remove the registrations and this executable",
    flags: [yes, keepBinary],
    run: async (given) => (await import("./uninstall")).uninstall(given.has(yes), given.has(keepBinary)),
  },
  {
    name: "update",
    summary: "Replace this executable with the latest signed release",
    flags: [check],
    run: async (given) => (await import("./update")).update(given.has(check)),
  },
  {
    name: "completions",
    summary: "Print a shell's completion script",
    operands: [shell],
    run: async (given) =>
      print((await import("./completions")).completions(given.operand(shell), SERVER, listedCommands())),
  },
  {
    name: "call",
    summary: "Run one tool and print its result",
    operands: [{ name: "TOOL" }, { name: "JSON", optional: true }],
    flags: SERVER_FLAGS,
    async run(given) {
      const [tool = "", json] = given.operands;
      return (await import("./call")).call(serverOptions(given), tool, json);
    },
  },
  {
    name: "pause",
    summary: "Stop every agent from acting on the desktop",
    run: async () => (await import("./pause")).pause(),
  },
  { name: "resume", summary: "Let agents act again", run: async () => (await import("./pause")).resume() },
  {
    name: "hold-clipboard",
    summary: "Keep the clipboard's content after the server has gone",
    internal: true,
    run: async () => (await import("./hold-clipboard")).holdClipboard(),
  },
];

export function listedCommands(): Command[] {
  return COMMANDS.filter(({ internal }) => !internal);
}
