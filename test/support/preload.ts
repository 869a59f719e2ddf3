import { setDefaultTimeout } from "bun:test";

// Generous, since tests are never timed and Hyprland runs in an emulated machine.
setDefaultTimeout(120_000);
