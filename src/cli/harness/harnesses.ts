import { homedir } from "node:os";
import { join } from "node:path";
import { description } from "../../../package.json";
import { configHome } from "../../base/settings";
import type { HarnessName } from "./names";

export const ENTRY = "umbriel";

export interface Launch {
  command: string;
  args: string[];
}

export interface Harness {
  title: string;
  /** Its user-level config files, the usual one first. Project files are never touched. */
  files: [string, ...string[]];
  /** Each file is another edition's, and there is no telling which one its command writes. */
  hasEditions?: boolean;
  /** The key paths of its tables of servers, the usual one first. */
  tables: [string[], ...string[][]];
  /** What our entry must hold. */
  entry?(launch: Launch): Record<string, unknown>;
  cli?: {
    program: string;
    /** The arguments that register us, or nothing if this version cannot. `help` reads a subcommand's help. */
    add(launch: Launch, help: (...words: string[]) => Promise<string>): Promise<string[] | undefined> | string[];
    /** For a harness whose `add` refuses to replace, and whose file only it may write. */
    remove?: string[];
    /** Without the program, print the config to paste instead of failing. */
    optional?: boolean;
  };
}

export function piFolder(): string {
  return process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, homedir) || join(homedir(), ".pi/agent");
}

export function harnesses(): Record<HarnessName, Harness> {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  const home = homedir();
  const config = configHome();
  const vscodeFile = (edition: string): string => join(config, edition, "User/mcp.json");
  const opencodeFile = (name: string): string => join(config, "opencode", name);
  const add = ({ command, args }: Launch, ...flags: string[]): string[] => [
    "mcp",
    "add",
    ENTRY,
    ...flags,
    "--",
    command,
    ...args,
  ];
  return {
    pi: {
      title: "pi",
      files: [join(piFolder(), "mcp.json")],
      tables: [["mcpServers"]],
      // pi's default exposure keeps tools out of the model's list.
      entry: (launch) => ({ ...launch, exposure: "direct" }),
      cli: { program: "pi", add: (launch) => add(launch, "--exposure", "direct", "--description", description) },
    },
    "claude-code": {
      title: "Claude Code",
      files: [join(CLAUDE_CONFIG_DIR || home, ".claude.json")],
      tables: [["mcpServers"]],
      cli: {
        program: "claude",
        add: ({ command, args }) => ["mcp", "add", "--scope", "user", ENTRY, "--", command, ...args],
        remove: ["mcp", "remove", "--scope", "user", ENTRY],
      },
    },
    vscode: {
      title: "VS Code",
      files: [vscodeFile("Code"), ...["Code - OSS", "Code - Insiders", "VSCodium"].map(vscodeFile)],
      hasEditions: true,
      tables: [["servers"]],
      cli: { program: "code", add: (launch) => ["--add-mcp", JSON.stringify({ name: ENTRY, ...launch })] },
    },
    opencode: {
      title: "opencode",
      files: [opencodeFile("opencode.json"), ...["opencode.jsonc", "config.json"].map(opencodeFile)],
      tables: [["mcp"], ["mcp", "servers"]],
      entry: ({ command, args }) => ({ type: "local", command: [command, ...args] }),
      cli: {
        program: "opencode",
        optional: true,
        // Version 2 writes the project's config without --global, which version 1 refuses.
        add: async (launch, help) =>
          /--global\b/.test(await help("mcp", "add")) ? add(launch, "--global") : add(launch),
      },
    },
    cursor: {
      title: "Cursor",
      files: [join(home, ".cursor/mcp.json")],
      tables: [["mcpServers"]],
      cli: {
        program: "cursor-agent",
        optional: true,
        add: async (launch, help) => (/^\s+add\b/m.test(await help("mcp")) ? add(launch) : undefined),
      },
    },
    zed: { title: "Zed", files: [join(config, "zed/settings.json")], tables: [["context_servers"]] },
    codex: {
      title: "Codex",
      files: [join(CODEX_HOME || join(home, ".codex"), "config.toml")],
      tables: [["mcp_servers"]],
      cli: { program: "codex", add: (launch) => add(launch) },
    },
    gemini: {
      title: "Gemini CLI",
      files: [join(GEMINI_CLI_HOME || home, ".gemini/settings.json")],
      tables: [["mcpServers"]],
      cli: {
        program: "gemini",
        add: ({ command, args }) => ["mcp", "add", "--scope", "user", ENTRY, command, "--", ...args],
      },
    },
    "claude-desktop": {
      title: "Claude Desktop",
      files: [join(config, "Claude/claude_desktop_config.json")],
      tables: [["mcpServers"]],
    },
  };
}
