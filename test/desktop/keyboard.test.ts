import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { COMPOSITOR, startDesktop } from "../support/desktop";
import { openProbe } from "../support/probe";
import { openPage, openRecordingFoot, openWindow, recordingScript, textOf, uniqueName } from "../support/programs";
import { eventually, until } from "../support/until";

const range = (first, count) => String.fromCodePoint(...Array.from({ length: count }, (_, index) => first + index));
const TEXTS = {
  ASCII: range(0x20, 95),
  accents: "Grüße, señor! Ærø çà Łódź € ¡ß½ e\u0301 \u00a0\u00ad Привет שלום مرحبا",
  "more distinct characters than a keymap holds": range(0x4e00, 400),
  "beyond U+FFFF": "a🙂b 👩‍👩‍👧 ❤️ 𝒳𠮷 z",
};
const FRENCH = {
  sway: 'input type:keyboard xkb_layout "fr"',
  umbriel: '[input.keyboard]\nlayout = "fr"',
  hyprland: { lua: 'hl.config({ input = { kb_layout = "fr" } })', classic: "input:kb_layout = fr" },
};

let desktop;
let client;
beforeAll(async () => {
  desktop = await startDesktop({ config: FRENCH });
  client = await connect(desktop.env);
});
afterAll(async () => {
  await client.close();
  await desktop.stop();
});

/** The desktop, starting programs through the compositor, since its X server admits only the compositor's user. */
function asCompositor() {
  const spawn = (command) => client.call("launch_app", { command: `export LANG=C.UTF-8; ${command}`, timeout_ms: 0 });
  return { home: desktop.home, spawn };
}

async function openField(html, flags = [], on = desktop) {
  const script = "<script>const f = document.querySelector('[autofocus]'); f.oninput = () => report(f.value)</script>";
  const page = await openPage(on, client, html + script, flags);
  return { ...page, received: () => page.reports.at(-1) ?? "" };
}

async function openXterm() {
  const path = join(desktop.home, uniqueName("xterm"));
  const window = await openWindow(asCompositor(), client, ["xterm", "-u8", "-e", "sh", "-c", recordingScript(path)]);
  await until(() => existsSync(path));
  return { ...window, received: () => textOf(path) };
}

const APPLICATIONS = {
  foot: () => openRecordingFoot(desktop, client),
  GTK: () => openProbe(desktop, client, "text"),
  Chromium: () => openField("<textarea autofocus></textarea>"),
  xterm: openXterm,
  "Chromium on X11": () => openField("<textarea autofocus></textarea>", ["--ozone-platform=x11"], asCompositor()),
};

describe.each(Object.keys(APPLICATIONS))("under a French layout, %s", (name) => {
  const lacksX11 = /xterm|X11/.test(name) && COMPOSITOR === "umbriel" && !Bun.which("xwayland-satellite");
  test.skipIf(lacksX11)("receives text exactly", async () => {
    const window = await APPLICATIONS[name]();
    let expected = "";
    for (const text of Object.values(TEXTS)) {
      expect(await client.ok("type_text", { text, window_id: window.id })).toStartWith(
        `Typed ${[...text].length} characters`,
      );
      expected += text;
      await eventually(() => expect(window.received()).toBe(expected), 30_000);
    }
    await client.call("close_window", { window_id: window.id });
  });
});

test("a password field in Chromium receives text exactly", async () => {
  const field = await openField("<input type=password autofocus>");
  const text = `${TEXTS.ASCII} é世 a🙂b`;
  await client.ok("type_text", { text, window_id: field.id });
  await eventually(() => expect(field.received()).toBe(text), 30_000);
  expect(await client.ok("type_text", { text: "🙂🙃" })).toContain("If that was a password field");
  await client.call("close_window", { window_id: field.id });
});

test("a long text loses nothing, even when the application stalls in the middle", async () => {
  await using probe = await openProbe(desktop, client, "text");
  const text = "The quick brown fox, 0123456789!\n".repeat(100);
  const pid = probe.process();
  const typing = client.ok("type_text", { text });
  await until(() => probe.received().length > 0);
  process.kill(pid, "SIGSTOP");
  await Bun.sleep(1500);
  process.kill(pid, "SIGCONT");
  await typing;
  await eventually(() => expect(probe.received()).toBe(text));
});

test("newline is Return, tab is Tab, and a carriage return is dropped", async () => {
  const foot = await openRecordingFoot(desktop, client);
  await client.ok("type_text", { text: "a\r\nb\tc" });
  expect(await client.fails("type_text", { text: "x\u001by" })).toContain("U+001B cannot be typed");
  expect(await client.fails("type_text", { text: "x".repeat(100_001) })).toContain("over 100000 characters");
  await client.ok("type_text", { text: "." });
  await eventually(() => expect(foot.received()).toBe("a\rb\tc."));
});

test("chords arrive with their modifiers, on real key codes, and nothing stays down", async () => {
  await using probe = await openProbe(desktop, client);
  const chords = {
    "ctrl+a": ["a", 30, ["ctrl"]],
    "CTRL+Shift+t": ["T", 20, ["shift", "ctrl"]],
    "ctrl++": ["plus", 13, ["shift", "ctrl"]],
    A: ["A", 30, ["shift"]],
    "ctrl+control+enter": ["Return", 28, ["ctrl"]],
    "alt+leftarrow": ["Left", 105, ["alt"]],
    page_down: ["Page_Down", 109, []],
    F24: ["F24", 194, []],
    kp_enter: ["KP_Enter", 96, []],
    bracketleft: ["bracketleft", 26, []],
    XF86Calculator: ["Calculator", 86, []],
    "ctrl+é": ["eacute", 86, ["ctrl"]],
  };
  for (const keys of Object.keys(chords)) await client.ok("key_press", { keys, window_id: probe.id });
  const pressed = () => probe.events("press").filter(({ key }) => !/_[LR]$/.test(key));
  await eventually(
    () => expect(pressed().map(({ key, code, held }) => [key, code, held])).toEqual(Object.values(chords)),
    20_000,
  );
  await eventually(() => expect(probe.keysDown()).toEqual([]));
});

test("keys are refused when another window has the keyboard, which is named", async () => {
  const first = await openRecordingFoot(desktop, client);
  const second = await openRecordingFoot(desktop, client);
  expect(await client.fails("type_text", { text: "no", window_id: first.id })).toContain(`window ${second.id} (`);
  expect(await client.fails("key_press", { keys: "n", window_id: first.id })).toContain("does not have the keyboard");
  expect(await client.ok("type_text", { text: "yes" })).toContain(`window ${second.id} (`);
  await eventually(() => expect(second.received()).toBe("yes"));
  expect(first.received()).toBe("");
});

test("typing stops when the focus moves, and says how much was sent", async () => {
  const first = await openRecordingFoot(desktop, client);
  const typing = client.fails("type_text", { text: "x".repeat(2000), delay_ms: 50 });
  await until(() => first.received());
  const second = await openRecordingFoot(desktop, client);
  const [, sent] = /after (\d+) of 2000 characters.*The focus moved to window/.exec(await typing);
  await eventually(() => expect(first.received().length + second.received().length).toBe(Number(sent)));
  // The focus can move between our look at it and the key.
  expect(second.received().length).toBeLessThanOrEqual(1);
});

test.each(["cancellation", "SIGTERM", "the end of input"])("nothing stays pressed after %s", async (ending) => {
  await using probe = await openProbe(desktop, client, "text");
  await using other = await connect(desktop.env);
  const controller = new AbortController();
  const typing = other
    .call("type_text", { text: "É".repeat(5000), delay_ms: 5 }, { signal: controller.signal })
    .catch(() => {});
  await until(() => probe.received());
  if (ending === "cancellation") controller.abort();
  else if (ending === "SIGTERM") process.kill(other.pid, "SIGTERM");
  else await other.close();
  await typing;
  await client.ok("type_text", { text: "a" });
  await eventually(() => expect(probe.received()).toMatch(/^É{1,4000}a$/));
  await eventually(() => expect(probe.keysDown()).toEqual([]));
});

// A known fault: Hyprland adds every keyboard's modifiers to ours, and 0.55 does not tell which are held.
const failsOnHyprland = COMPOSITOR === "hyprland" ? test.failing : test;

failsOnHyprland("a modifier that the person holds does not turn our text into shortcuts", async () => {
  await using probe = await openProbe(desktop, client, "text");
  const person = Bun.spawn(["wtype", "-M", "ctrl", "-k", "F9", "-s", "60000"], { env: desktop.env });
  await until(() => probe.events("press").some(({ held }) => held.includes("ctrl")));
  await client.ok("type_text", { text: "plain" });
  person.kill();
  await eventually(() => expect(probe.received()).toBe("plain"), 20_000);
});

test("text arrives in a window that opened after another keyboard was unplugged", async () => {
  await Bun.spawn(["wtype", "-k", "F9"], { env: desktop.env }).exited;
  const foot = await openRecordingFoot(desktop, client);
  await client.ok("type_text", { text: "still here" });
  await eventually(() => expect(foot.received()).toBe("still here"), 20_000);
});

test("with nothing focused, text and plain keys are refused but a shortcut is not", async () => {
  await client.ok("switch_workspace", { workspace: "next_empty" });
  expect(await client.fails("type_text", { text: "secret" })).toContain("lock screen");
  expect(await client.fails("key_press", { keys: "shift+Return" })).toContain("lock screen");
  expect(await client.ok("key_press", { keys: "ctrl+F9" })).toContain("no window");
});
