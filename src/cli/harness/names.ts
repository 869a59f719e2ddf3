export const HARNESS_NAMES = [
  "pi",
  "claude-code",
  "vscode",
  "opencode",
  "cursor",
  "zed",
  "codex",
  "gemini",
  "claude-desktop",
] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];
