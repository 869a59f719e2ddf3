import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs in the page: each wholly visible plain word, with its box in image pixels. */
function visibleWords() {
  const found = [];
  function visit(node) {
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) visit(child);
    const parent = node.parentElement ?? node.parentNode?.host;
    if (
      node.nodeType !== Node.TEXT_NODE ||
      !parent?.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    )
      return;
    for (const { 0: text, index } of node.data.matchAll(/(?<!\S)[A-Za-z]{2,}(?=[.,:]?(\s|$))/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const [box, wrapped] = range.getClientRects();
      if (!box || wrapped || box.top < 0 || box.bottom > innerHeight) continue;
      const shows = (x) => parent.getRootNode().elementFromPoint(x, box.top + box.height / 2) === parent;
      if (!shows(box.left + 1) || !shows(box.right - 1)) continue;
      const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((n) => Math.round(n * devicePixelRatio));
      found.push({ text, x, y, width, height });
    }
  }
  visit(document.body);
  return found;
}

/** A headless Chromium that turns pages into screens with known words. */
export function openChromium() {
  const profile = mkdtempSync(join(tmpdir(), "umbriel-mcp-chromium-"));
  const argv = [`--user-data-dir=${profile}`, "--disable-background-networking", "--disable-component-update"];
  if (process.getuid() === 0) argv.push("--no-sandbox");
  const view = new Bun.WebView({ backend: { type: "chrome", url: false, path: Bun.which("chromium"), argv } });
  return {
    async render(url: string, { width = 1920, height = 1080, scale = 1, dark = false } = {}) {
      await view.navigate(url);
      await view.cdp("Emulation.setDeviceMetricsOverride", {
        width: Math.round(width / scale),
        height: Math.round(height / scale),
        deviceScaleFactor: scale,
        mobile: false,
      });
      const features = [{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }];
      await view.cdp("Emulation.setEmulatedMedia", { features });
      await view.evaluate("document.fonts.ready.then(() => true)");
      const png = await view.screenshot({ encoding: "buffer" });
      return { png, words: await view.evaluate(`(${visibleWords})()`) };
    },
    [Symbol.dispose]() {
      Bun.WebView.closeAll();
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
