import type { Change } from "./change";

export interface Appearance {
  theme: string;
  dark_mode: boolean;
  wallpaper: string;
  font: string;
  night_light: boolean;
  bar: boolean;
  do_not_disturb: boolean;
  stay_awake: boolean;
}

export interface Setting<Value> extends Pick<Change, "note"> {
  /** Undefined where the shell does not tell. */
  read(): Promise<Value | undefined>;
  /** Called only when the value differs or is unknown, so a toggle serves where the value can be read. */
  write(value: Value): Promise<unknown>;
  /** The only values it takes. */
  choices?(): Promise<string[]>;
}

export type Settings = { [Name in keyof Appearance]?: Setting<Appearance[Name]> };

/** The program that draws the bar and wallpaper and locks the screen. */
export interface Shell {
  name: string;
  settings: Settings;
  lock?: Setting<boolean>;
  /** Closes the session in the shell's own way. */
  end(action: "logout" | "reboot" | "shutdown"): Promise<unknown>;
}
