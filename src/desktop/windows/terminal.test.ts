import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { terminalArgv } from "./terminal";

const folder = mkdtempSync(join(tmpdir(), "terminals-"));
afterAll(() => rmSync(folder, { recursive: true }));
for (const name of ["foot", "kitty", "alacritty"]) writeFileSync(join(folder, name), "", { mode: 0o755 });
const list = "# kitty.desktop\r\n-foot.desktop\r\ncom.mitchellh.ghostty.desktop\r\nAlacritty.desktop\r\n";
writeFileSync(join(folder, "hyprland-xdg-terminals.list"), list);

const env = { PATH: folder, XDG_CONFIG_HOME: folder, XDG_CONFIG_DIRS: folder, XDG_DATA_DIRS: folder };
const argv = (more) => terminalArgv({ ...env, ...more }, { appId: "a.b", cwd: "/a b", command: ["top", "-d"] });

test("takes $TERMINAL, then the first installed one of the desktop's list, then any", () => {
  const listed = { XDG_CURRENT_DESKTOP: "Hyprland" };
  expect(argv({ ...listed, TERMINAL: "/usr/bin/kitty" })).toEqual([
    join(folder, "kitty"),
    ...["--class", "a.b", "--working-directory", "/a b", "--hold", "--", "top", "-d"],
  ]);
  expect(basename(argv({ ...listed, TERMINAL: "xdg-terminal-exec" })[0])).toBe("alacritty");
  expect(basename(argv({ TERMINAL: "konsole" })[0])).toBe("foot");
});

test("says which terminals would do when there is none", () => {
  expect(() => argv({ PATH: join(folder, "none") })).toThrow("foot, kitty, alacritty, ghostty");
});
