import { expect, test } from "bun:test";
import { Lineage } from "./host";

const ANCESTORS = [
  { pid: 30, name: "bash" },
  { pid: 20, name: "ghostty" },
  { pid: 10, name: "nautilus" },
];
const ids = (windows) => windows.map(({ id }) => id).join("");

test("the nearest ancestor with a window is the host, and the agent depends on those above it too", () => {
  const host = new Lineage(ANCESTORS);
  const windows = [10, 20, 99].map((pid, index) => ({ id: "abc"[index], appId: "ghostty", pid }));
  expect(ids(host.among(windows))).toBe("b");
  expect(ids(windows.filter((window) => host.dependsOn(window)))).toBe("ab");
});

test("later windows of its process are not the host, until the host returns under a new id", () => {
  const host = new Lineage(ANCESTORS);
  const [a, b, c] = [..."abc"].map((id) => ({ id, pid: 20 }));
  host.among([a, b]);
  expect(ids(host.among([a, b, c]))).toBe("ab");
  expect(ids(host.among([c]))).toBe("c");
});

test("without pids, a name counts only for windows that were there at first", () => {
  const terminal = { id: "a", appId: "com.mitchellh.Ghostty" };
  expect(ids(new Lineage(ANCESTORS).among([terminal, { id: "b", appId: "notghostty" }]))).toBe("a");
  const host = new Lineage(ANCESTORS);
  host.among([]);
  expect(host.among([terminal])).toEqual([]);
});
