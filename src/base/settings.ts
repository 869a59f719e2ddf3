import { homedir } from "node:os";
import { join } from "node:path";
import { Failure, messageOf } from "./failure";

export function configHome(): string {
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** Refuses `what` unless the user has switched dangerous actions on. Read each time, so no restart is needed. */
export async function requireDangerous(what: string): Promise<void> {
  const path = join(configHome(), "umbriel-mcp", "config.toml");
  if (process.env.UMBRIEL_MCP_ENABLE_DANGEROUS === "1" || (await enabledIn(path))) return;
  throw new Failure(
    `Refused: ${what} is off by default, and nothing was done. The user can allow it with ` +
      `enable_dangerous = true in ${path}, or UMBRIEL_MCP_ENABLE_DANGEROUS=1 in the server's environment.`,
  );
}

async function enabledIn(path: string): Promise<boolean> {
  const file = Bun.file(path);
  if (!(await file.exists())) return false;
  const { parse } = await import("smol-toml");
  try {
    const { enable_dangerous: value = false } = parse(await file.text());
    if (typeof value !== "boolean") throw new Error("enable_dangerous must be true or false, without quotes");
    return value;
  } catch (error) {
    throw new Failure(`Nothing was done: ${path} cannot be read. ${messageOf(error)}`);
  }
}
