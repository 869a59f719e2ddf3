import { expect, test } from "bun:test";
import { familyOf, installAdvice } from "./distribution";

test.each([
  ['NAME="Arch Linux"\nID=arch\n', "arch"],
  ["# Omarchy\r\nID=omarchy\r\nID_LIKE=arch\r\n", "arch"],
  ['ID=linuxmint\nID_LIKE="ubuntu debian"', "debian"],
  ["ID='nobara'\nID_LIKE='rhel centos fedora'", "fedora"],
  ["ID=nixos", undefined],
  ["", undefined],
])("os-release %j is of the family %s", (text, family) => {
  expect(familyOf(text)).toBe(family);
});

test("advice uses the family's own command and package name", () => {
  const name = { arch: "wayland", debian: "libwayland-client0", fedora: "libwayland-client" };
  expect(installAdvice(name, "arch")).toBe("sudo pacman -S wayland");
  expect(installAdvice(name, "fedora")).toBe("sudo dnf install libwayland-client");
});
