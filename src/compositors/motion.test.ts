import { expect, test } from "bun:test";
import { Motion } from "./motion";

const at = (x, visible = true) => [{ id: "a", visible, box: { x, y: 0, width: 10, height: 10 } }];

/** Whether `settle` would wait, which an aborted signal turns into a rejection. */
function waits(motion, windows) {
  const settled = motion.settle(async () => motion.saw(windows), 60_000, AbortSignal.abort());
  return settled.then(
    () => false,
    () => true,
  );
}

test("only a shown window that has moved is waited for", async () => {
  const [shown, hidden] = [new Motion(), new Motion()];
  expect([await waits(shown, at(0)), await waits(shown, at(0)), await waits(shown, at(5))]).toEqual([
    false,
    false,
    true,
  ]);
  expect([await waits(hidden, at(0, false)), await waits(hidden, at(5, false))]).toEqual([false, false]);
});

test("a window that never rests does not hold input up for ever", async () => {
  const motion = new Motion();
  let x = 0;
  motion.saw(at(x));
  await motion.settle(async () => motion.saw(at(++x)), 100);
  expect(x).toBeGreaterThan(1);
});
