import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../src/base/program";
import { until } from "./until";

let serial = 0;

export function uniqueName(prefix) {
  return `${prefix}${++serial}`;
}

export function textOf(path) {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Runs `argv` on the desktop and returns the first new window that `matches`, as `list_windows` shows it. */
export async function openWindow(desktop, client, argv, matches = (_window) => true) {
  const before = new Set((await client.json("list_windows")).map(({ id }) => id));
  desktop.spawn(`exec ${shellCommand(argv)}`);
  return until(async () =>
    (await client.json("list_windows")).find((window) => !before.has(window.id) && matches(window)),
  );
}

/** A foot window that runs a shell script. */
export function openFoot(desktop, client, script = "sleep 1000", { appId = uniqueName("foot"), options = [] } = {}) {
  const argv = ["foot", `--app-id=${appId}`, ...options, "sh", "-c", script];
  return openWindow(desktop, client, argv, (window) => window.app_id === appId);
}

/** A shell script that writes every byte its terminal sends to `path`, which exists once it is ready. */
export function recordingScript(path) {
  return `stty raw -echo; exec cat > ${path}`;
}

/** A foot window, with `received()` giving all that was typed into it. */
export async function openRecordingFoot(desktop, client, options = {}) {
  const path = join(desktop.home, uniqueName("typed"));
  const window = await openFoot(desktop, client, recordingScript(path), options);
  await until(() => existsSync(path));
  return { ...window, received: () => textOf(path) };
}

/** The argv of a Chromium with a fresh profile and no network use, showing `url` with no toolbar. */
function chromiumArgv(desktop, url, flags = []) {
  return [
    Bun.which("chromium") ?? "chromium-browser",
    ...(process.getuid() === 0 ? ["--no-sandbox", "--test-type"] : []),
    "--ozone-platform=wayland",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    // Otherwise a new page drops input, and shows nothing, for up to half a second after its script has run.
    "--allow-pre-commit-input",
    "--disable-features=PaintHolding",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    `--user-data-dir=${join(desktop.home, uniqueName("chromium"))}`,
    ...flags,
    `--app=${url}`,
  ];
}

/** Shows `html` in Chromium. The page's `report(value)` adds to `reports`, in order. */
export async function openPage(desktop, client, html, flags = []) {
  const title = uniqueName("page");
  const reports = [];
  const script = `const socket = new WebSocket("ws://" + location.host + "/reports");
    const opened = new Promise((resolve) => (socket.onopen = resolve));
    const report = (value) => opened.then(() => socket.send(JSON.stringify(value)));
    opened.then(() => requestAnimationFrame(() => requestAnimationFrame(() => (document.title = "${title}"))));`;
  const page = `<!doctype html><meta charset="utf-8"><script>${script}</script>${html}`;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) =>
      server.upgrade(request) ? undefined : new Response(page, { headers: { "content-type": "text/html" } }),
    websocket: { message: (_socket, message) => void reports.push(JSON.parse(message)) },
  });
  server.unref();
  const window = await openWindow(
    desktop,
    client,
    chromiumArgv(desktop, server.url.href, flags),
    (shown) => shown.title === title,
  );
  return { ...window, reports };
}
