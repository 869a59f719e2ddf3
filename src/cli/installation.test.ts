import { expect, test } from "bun:test";
import { managerOf } from "./installation";

test.each([
  ["/usr/bin/umbriel-mcp", "arch", "sudo pacman -R umbriel-mcp-bin"],
  ["/bin/umbriel-mcp", "debian", "sudo apt remove umbriel-mcp"],
  ["/usr/sbin/umbriel-mcp", "fedora", "sudo dnf remove umbriel-mcp"],
  ["/nix/store/abc-umbriel-mcp/bin/umbriel-mcp", "arch", "nix profile remove umbriel-mcp"],
  ["/usr/lib/node_modules/umbriel-mcp/bin/umbriel-mcp", "arch", "npm uninstall --global umbriel-mcp"],
  ["/usr/local/bin/umbriel-mcp", "arch", undefined],
  ["/home/a/usr/bin/umbriel-mcp", "arch", undefined],
])("%s on %s is removed with %p", (path, family, command) => {
  expect(managerOf(path, family)?.remove).toBe(command);
});
