export const PROFILES = ["read-only", "no-exec", "full"] as const;
export type Profile = (typeof PROFILES)[number];

export const TOOLSETS = [
  "state",
  "windows",
  "input",
  "clipboard",
  "screen",
  "recording",
  "config",
  "services",
  "tasks",
] as const;
export type Toolset = (typeof TOOLSETS)[number];

/** What the command line decides for one server. */
export interface Options {
  profile: Profile;
  desktop: "user" | "private";
  toolsets: readonly Toolset[];
  keepBackups: number;
  confirmLaunch: boolean;
  allowHostInput: boolean;
}

export function allows(profile: Profile, needed: Profile): boolean {
  return PROFILES.indexOf(profile) >= PROFILES.indexOf(needed);
}
