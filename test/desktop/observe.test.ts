import { expect, test } from "bun:test";
import { desktopForFile, itemIn, observed, openForm, step } from "../support/forms";
import { openFoot, openPage } from "../support/programs";
import { eventually, until } from "../support/until";

const TREE = ["--force-renderer-accessibility"];

const { desktop, client } = await desktopForFile();

test("lists in reading order, then only what appeared, changed or went", async () => {
  await using _form = await openForm(desktop, client, "gtk3");
  const text = await observed(client, 'text "Not saved"');
  const names = [...text.matchAll(/^e\d+ \w+ "([^"]+)"/gm)].map(([, name]) => name);
  expect(names.join()).toEndWith(
    "Name,Email,Password,Copies,Size,Subscribe,Save,Clear,Hide,Rename,Print,Keep draft,Not saved",
  );
  expect(text).toContain('combobox "Size" = "Small"');
  expect(text).toContain('button "Print" disabled');
  const changes = await client.ok("act", {
    steps: [step("mouse_click", { ref: itemIn(text, 'button "Save"').ref })],
  });
  expect(changes).toMatch(/^- e\d+ text "Not saved"$/m);
  expect(changes).toMatch(/^\+ e\d+ text "Saved"/m);
  expect(changes).not.toContain("Email");
  expect(await client.ok("observe")).toEndWith("nothing changed.");
  const again = await client.call("observe", { full: true, image: true });
  expect(itemIn(again.text, 'textbox "Email"')).toEqual(itemIn(text, 'textbox "Email"'));
  expect(again.image.subarray(0, 2)).toEqual(Buffer.from([0xff, 0xd8]));
});

test.each(["gtk3", "gtk4"])("refuses references in %s that are stale, and clicks nothing", async (toolkit) => {
  const draft = {};
  {
    await using form = await openForm(desktop, client, toolkit);
    const text = await observed(client, 'button "Keep draft"');
    const refOf = (start) => ({ ref: itemIn(text, start).ref });
    const click = (start) => client.ok("act", { steps: [step("mouse_click", refOf(start))] });
    expect(await client.fails("mouse_click", { ref: "e99999" })).toContain("no reference");
    expect(await client.fails("mouse_click", refOf('button "Print"'))).toContain("is disabled");
    expect(await client.fails("type_text", { ...refOf('button "Save"'), text: "x" })).toContain("takes no text");
    draft.ref = itemIn(await click('button "Rename"'), 'button "Delete all"').ref;
    expect(await client.fails("mouse_click", refOf('button "Keep draft"'))).toContain("is stale");
    await click('button "Hide"');
    expect(await client.fails("mouse_click", draft)).toContain("is stale");
    const list = await click('combobox "Size"');
    expect(await client.fails("mouse_click", refOf('checkbox "Subscribe"'))).toContain("behind an open menu");
    const large = itemIn(list, toolkit === "gtk3" ? 'menuitem "Large"' : 'ocr "Large"');
    await client.ok("mouse_click", { ref: large.ref });
    await eventually(() =>
      expect(form.state()).toMatchObject({ size: "Large", subscribe: false, clicks: ["Rename", "Hide"] }),
    );
  }
  expect(await client.fails("mouse_click", draft)).toContain("its window has closed");
});

test("keeps two windows of the same title apart, and follows a control whose window has moved", async () => {
  await using first = await openForm(desktop, client, "gtk3");
  const { ref } = itemIn(await observed(client, 'button "Save"'), 'button "Save"');
  await using second = await openForm(desktop, client, "gtk3");
  // Where the compositor reports no process, only having the keyboard tells a window from its twin.
  await client.ok("key_press", { keys: "shift" });
  await observed(client, 'button "Save"');
  await client.ok("arrange_windows", { rows: 1 });
  await client.ok("swap_windows", { window_id: first.id, other_id: second.id });
  const { name: output } = (await client.json("list_outputs"))[0];
  await eventually(async () => {
    const text = await client.ok("observe", { output, full: true });
    expect(text.match(/button "Save"/g)).toHaveLength(2);
    expect(text).toContain(`In window ${first.id} `);
  });
  await client.ok("mouse_click", { ref });
  await eventually(() => expect(first.state().clicks).toEqual(["Save"]));
  expect(second.state().clicks).toEqual([]);
});

test("falls back to OCR for a frozen program, and refuses its references until it thaws", async () => {
  await using form = await openForm(desktop, client, "gtk3");
  const { ref } = itemIn(await observed(client, 'button "Save"'), 'button "Save"');
  process.kill(form.pid, "SIGSTOP");
  const [text, refusal] = await Promise.all([
    client.ok("observe", { full: true }),
    client.fails("mouse_click", { ref }),
  ]);
  expect(text).toContain("may be frozen");
  expect(text).toMatch(/ocr ".*Subscribe"/);
  expect(refusal).toContain("does not answer");
  process.kill(form.pid, "SIGCONT");
  await client.ok("mouse_click", { ref });
  await eventually(() => expect(form.state().clicks).toEqual(["Save"]));
});

test("with no tree, gives OCR and says once how to get one; text that has gone is stale", async () => {
  const foot = await openFoot(desktop, client, "echo First screen; read a; clear; echo Other words; sleep 1000");
  const text = await observed(client, 'ocr "First screen"');
  expect(text).toContain("--force-renderer-accessibility");
  const changes = await client.ok("act", {
    steps: [step("key_press", { keys: "Return" }), step("wait_for_text", { target: "Other words" })],
  });
  expect(changes).toContain('ocr "Other words"');
  expect(changes).not.toContain("Note:");
  expect(await client.fails("mouse_click", { ref: itemIn(text, 'ocr "First screen"').ref })).toContain("is stale");
  await client.ok("close_window", { window_id: foot.id });
});

test("aims at the part that shows of a control in a dialog taller than its page", async () => {
  const html = `<div role="dialog" aria-label="Terms" style="position: fixed; top: 0; left: 0">
    <button style="height: 5000px" onclick="report('tall')">Tall</button></div><h1 style="margin: 300px">Painted</h1>`;
  const page = await openPage(desktop, client, html, TREE);
  // The tree can be ready before the first frame is shown.
  await client.ok("wait_for_text", { target: "Painted", timeout_ms: 30_000 });
  const { x, y } = itemIn(await observed(client, 'button "Tall"'), 'button "Tall"');
  await client.ok("mouse_click", { x, y });
  await eventually(() => expect(page.reports).toEqual(["tall"]));
  await client.ok("close_window", { window_id: page.id });
});

test("sees a change to the focused field that draws nothing", async () => {
  await using form = await openForm(desktop, client, "gtk3");
  const { ref } = itemIn(await observed(client, 'textbox "Name"'), 'textbox "Name"');
  await client.ok("act", { steps: [step("type_text", { ref, text: "Ann" }), step("key_press", { keys: "Home" })] });
  process.kill(form.pid, "SIGUSR1");
  await until(() => form.state().name === "Ann ");
  expect(await client.ok("observe")).toContain('"Name" = "Ann "');
});

test.each([
  ["list", (name) => `<li><span>${name}</span> <button>Delete</button></li>`, "ol"],
  ["table", (name) => `<tr><td>1<td><span>${name}</span><td><button>Delete</button></tr>`, "table border"],
])("refuses a button that a %s has reused for another row", async (_, row, tag) => {
  const html = `<${tag} id="rows">${["Apples", "Pears", "Plums"].map(row).join("")}</${tag}><script>
    rows.onclick = ({ target }) => {
      const names = [...rows.querySelectorAll("span")].map((span) => span.firstChild);
      const at = [...rows.querySelectorAll("button")].indexOf(target);
      report(names[at].data);
      for (let next = at; next < names.length; next++) names[next].data = names[next + 1]?.data ?? "Nothing";
    };</script>`;
  const page = await openPage(desktop, client, html, TREE);
  const text = await observed(client, 'button "Delete"');
  const [apples, pears, plums] = [0, 1, 2].map((nth) => ({ ref: itemIn(text, 'button "Delete"', nth).ref }));
  await client.ok("mouse_click", pears);
  await until(async () => (await client.ok("observe", { full: true })).match(/^e\d+ (?!ocr)\w+ ".*Nothing"/m));
  expect(await client.fails("mouse_click", plums)).toContain("is stale");
  await client.ok("mouse_click", apples);
  await eventually(() => expect(page.reports).toEqual(["Pears", "Apples"]));
  await client.ok("close_window", { window_id: page.id });
});

test("sees a change in a hidden window, where the compositor can capture one", async () => {
  await using form = await openForm(desktop, client, "gtk3");
  await observed(client, 'textbox "Name"');
  await client.ok("switch_workspace", { workspace: "2" });
  const look = () => client.call("observe", { window_id: form.id });
  const { isError } = await look();
  process.kill(form.pid, "SIGUSR1");
  await until(() => form.state().name === " ");
  const { text } = await look();
  await client.ok("focus_window", { window_id: form.id });
  expect(text).toContain(isError ? "can capture only what is on screen" : '"Name" = " "');
});

test("cuts a long list, says so, and gives the rest on the next call", async () => {
  const buttons = Array.from({ length: 500 }, (_, at) => `<button aria-label="Choice number ${at}">${at}</button>`);
  const page = await openPage(desktop, client, buttons.join(""), TREE);
  const first = await until(async () => {
    const text = await observed(client, 'button "Choice number 0"');
    return text.includes("Cut here") && text;
  });
  expect(first.length).toBeLessThan(16_500);
  const both = first + (await client.ok("observe"));
  expect(new Set(both.match(/Choice number \d+/g)).size).toBe(500);
  await client.ok("close_window", { window_id: page.id });
});
