import { itemIn, observed, step } from "../../test/support/forms";

const PATCH = 28;

/** An estimate on the high side: a token for each sign, and for each six letters or three digits. */
function textTokens(text) {
  return text.match(/\p{L}{1,6}|\d{1,3}|\n|\S/gu)?.length ?? 0;
}

function imageTokens(text) {
  const [, width, height] = /^(\d+)x(\d+) image/m.exec(text);
  return Math.ceil(width / PATCH) * Math.ceil(height / PATCH);
}

/** Calls tools, which must succeed, and adds up what an agent would pay. */
export class Meter {
  calls = 0;
  tokens = 0;

  constructor(private readonly client) {}

  async call(tool, input = {}) {
    const { text, image, isError } = await this.client.call(tool, input);
    if (isError) throw new Error(`${tool} failed: ${text}`);
    this.calls++;
    this.tokens += textTokens(text) + (image ? imageTokens(text) : 0);
    return text;
  }
}

/** The first observation, taken through `helper` once the program shows all that the task names. */
export async function whenReady(helper, { actions, firstSeen }) {
  let text = "";
  for (const start of [firstSeen, ...actions.map(({ click, fill }) => click ?? fill)].filter(Boolean)) {
    text = await observed(helper, start);
  }
  return text;
}

function stepOf({ click, fill, nth, double, text, keys, clickText, awaitText, awaitWindow }, observation) {
  if (fill) return step("type_text", { ref: itemIn(observation, fill, nth).ref, text });
  if (click) return step("mouse_click", { ref: itemIn(observation, click, nth).ref, double });
  if (clickText) return step("click_text", { target: clickText });
  if (awaitText) return step("wait_for_text", { target: awaitText });
  if (awaitWindow) return step("wait_for_window", { match: awaitWindow });
  return keys ? step("key_press", { keys }) : step("type_text", { text });
}

export async function withObserveAndAct(meter, { actions }) {
  const observation = await meter.call("observe");
  await meter.call("act", { steps: actions.map((action) => stepOf(action, observation)) });
}

/**
 * A screenshot, then an action and a screenshot in turn. A script cannot look at them, so `helper` stands in for
 * the model's eyes and for the time it takes to think. Its calls are not counted.
 */
export async function withScreenshots(meter, { actions }, helper, observation) {
  async function perform(tool, input) {
    await meter.call(tool, input);
    await helper.ok("wait_for_change", { timeout_ms: 600 });
    await meter.call("screenshot");
  }
  await meter.call("screenshot");
  for (const action of actions) {
    const { click, fill, nth, double, clickText } = action;
    if (click || fill) {
      const { x, y } = itemIn(observation, click ?? fill, nth);
      await perform("mouse_click", { x, y, double });
    } else if (clickText) {
      const [, x, y] = /\((\d+), (\d+)\)/.exec(await helper.ok("wait_for_text", { target: clickText }));
      await perform("mouse_click", { x, y });
    }
    if (click || clickText) continue;
    const { tool, arguments: input } = stepOf({ ...action, fill: undefined }, observation);
    await (tool.startsWith("wait_for_") ? helper.ok(tool, input) : perform(tool, input));
  }
}
