import type { InterfaceName } from "../../native/protocols";
import { libwayland } from "../../native/wayland";
import { lookUpKeysym } from "../../native/xkb";
import { type Family, thisFamily } from "../base/distribution";
import { Failure, messageOf } from "../base/failure";
import { findProgram } from "../base/program";
import type { Desktop } from "../desktop/desktop";
import { isPaused } from "../desktop/pause";
import { captureArea } from "../screen/capture";
import { describeEngine } from "../screen/ocr/engine";
import { recorderProblem } from "../screen/recording/recorder";
import type { Finding } from "./finding";

const COMPOSITOR_PROGRAMS = ["umbriel", "Hyprland", "sway"];
const UMBRIEL_SOURCES: Record<Family, string> = {
  arch: "install umbriel-git from the AUR",
  debian: "add Noctalia's APT repository, then sudo apt install umbriel",
  fedora: "add the Terra repository, then sudo dnf install umbriel-nightly",
};
const PROTOCOL_FIX = "update the compositor, and start umbriel-mcp outside any sandbox, such as Flatpak";
const CAPTURE_FIX = `wake the screen, and answer any request for permission; otherwise ${PROTOCOL_FIX}`;
const OCR_FIX =
  "install the system's Tesseract with English data; if that is what failed, set UMBRIEL_MCP_OCR=embedded";
const PAUSED: Finding = {
  name: "pause",
  status: "note",
  detail: "agents may look but not act",
  fix: "umbriel-mcp resume",
};

/** `probe` says what it found, or throws. */
async function check(name: string, fix: string, probe: () => Promise<string> | string): Promise<Finding> {
  try {
    return { name, status: "ok", detail: await probe() };
  } catch (error) {
    return { name, status: "fail", detail: messageOf(error), fix };
  }
}

/** Everything that the tools need, in the order in which to mend it. It sends no input and changes nothing. */
export async function readiness(openDesktop: () => Promise<Desktop>): Promise<Finding[]> {
  const libraries = [library("libwayland-client", libwayland), library("libxkbcommon", () => lookUpKeysym("Return"))];
  const [desktop, ocr] = await Promise.all([
    desktopFindings(openDesktop, libraries[0]?.status === "ok"),
    check("OCR", OCR_FIX, describeEngine),
  ]);
  const recorder = presence("wf-recorder", recorderProblem(process.env));
  return [...libraries, ...desktop, ocr, recorder, ...(isPaused() ? [PAUSED] : [])];
}

/** `problem` reads "what is missing: how to install it". */
function presence(name: string, problem: string | undefined): Finding {
  const [detail, fix] = problem?.split(": ") ?? [];
  return detail ? { name, status: "fail", detail, fix } : { name, status: "ok", detail: "present" };
}

function library(name: string, load: () => unknown): Finding {
  try {
    load();
    return presence(name, undefined);
  } catch (error) {
    return presence(name, messageOf(error));
  }
}

export function compositorFix(isInstalled: boolean, family = thisFamily()): string {
  if (isInstalled)
    return "run this inside your Umbriel, Hyprland or sway session, or set its WAYLAND_DISPLAY and XDG_RUNTIME_DIR";
  return `${family ? UMBRIEL_SOURCES[family] : "install Umbriel"} (docs.noctalia.dev/umbriel), or Hyprland or sway, and log in to it`;
}

async function desktopFindings(openDesktop: () => Promise<Desktop>, hasLibwayland: boolean): Promise<Finding[]> {
  const isInstalled = COMPOSITOR_PROGRAMS.some((program) => findProgram(program));
  const socket = await check("compositor", compositorFix(isInstalled), async () => {
    const { compositor, env } = await openDesktop();
    return `${compositor.name} (${(await compositor.health()).dialect}) on ${env.WAYLAND_DISPLAY ?? "an unknown display"}`;
  });
  const cause = socket.status === "fail" ? "the compositor" : hasLibwayland ? undefined : "libwayland-client";
  const findings = Object.entries(WAYLAND_PROBES).map(([name, probe]): Promise<Finding> | Finding =>
    cause
      ? { name, status: "fail", detail: `Not checked without ${cause}.`, fix: `see ${cause}, above` }
      : check(name, name === "capture" ? CAPTURE_FIX : PROTOCOL_FIX, async () => probe(await openDesktop())),
  );
  return [socket, ...(await Promise.all(findings))];
}

const WAYLAND_PROBES: Record<string, (desktop: Desktop) => Promise<string>> = {
  "virtual pointer": (desktop) => offered(desktop, "zwlr_virtual_pointer_manager_v1"),
  "virtual keyboard": (desktop) => offered(desktop, "zwp_virtual_keyboard_manager_v1"),
  async capture(desktop) {
    const protocol = await offered(desktop, "ext_image_copy_capture_manager_v1", "zwlr_screencopy_manager_v1");
    const { picture } = await captureArea(desktop, {});
    return `${protocol} gave a ${picture.width}x${picture.height} picture`;
  },
  clipboard: (desktop) => offered(desktop, "ext_data_control_manager_v1", "zwlr_data_control_manager_v1"),
};

async function offered(desktop: Desktop, ...names: InterfaceName[]): Promise<string> {
  const connection = await desktop.wayland();
  const name = names.find((each) => connection.offers(each));
  if (!name) throw new Failure(`The compositor does not offer ${names.join(" or ")}.`);
  return name;
}
