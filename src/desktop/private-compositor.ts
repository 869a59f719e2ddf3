import type { Point, Size, Transform } from "../base/geometry";
import type { Environment } from "../base/program";

/** `width` and `height` are the mode in pixels; `x` and `y` are in layout units. */
export interface OutputPlan extends Size, Partial<Point> {
  scale?: number;
  transform?: Transform;
}

export interface DesktopPlan {
  /** Named HEADLESS-1, HEADLESS-2 and so on. */
  outputs: OutputPlan[];
  /** More lines for the compositor's config. */
  config: string;
}

/** How to start one kind of compositor headless. */
export interface PrivateCompositor {
  program: string;
  env: Environment;
  refusesRoot: boolean;
  /** `startup` is a shell command that the compositor must run, in its children's environment, once it is up. */
  config(plan: DesktopPlan, startup: string): string;
  args(configPath: string, startup: string): string[];
}
