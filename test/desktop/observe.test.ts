import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { itemIn, observed, openForm, step } from "../support/forms";
import { openFoot, openPage } from "../support/programs";
import { eventually, until } from "../support/until";

const TREE = ["--force-renderer-accessibility"];
const PAGE = `<h1>Sign up</h1>
  <p style="width: 12em; font: 16px monospace">Read all of the <a href="#" onclick="report('terms')">new terms</a> before you go on</p>
  <p><label>Name <input id="person" value="Ann"></label> <label>Password <input type="password" id="secret"></label>
  <p><button onclick="report([person.value, secret.value])">Send</button>
  <button onclick="veil.hidden = false">Cover</button>
  <div id="veil" hidden style="position: fixed; inset: 0; background: #0004" onclick="report('veil')"></div>
  <p><canvas id="board"></canvas><div style="height: 3000px"></div><button>Far below</button>
  <script>Object.assign(board.getContext("2d"), { font: "24px sans-serif" }).fillText("Painted words", 10, 40)</script>`;

describe.each([1, 1.5])("at scale %d", (scale) => {
  let desktop;
  let client;
  beforeAll(async () => {
    desktop = await startDesktop({ outputs: [{ width: 1920, height: 1080, scale }] });
    client = await connect(desktop.env);
  });
  afterAll(async () => {
    await client?.close();
    await desktop?.stop();
  });

  test.each([
    ["gtk3", [], []],
    ["gtk3", ["--header-bar"], []],
    ["gtk4", ["--header-bar"], []],
    ["qt", [], []],
  ])(
    "fills in a floating %s form %j by reference and by point, and never shows its password",
    async (toolkit, options, env) => {
      await using form = await openForm(desktop, client, toolkit, options, env);
      await client.ok("toggle_floating", { window_id: form.id, state: true });
      await client.ok("act", { steps: [step("key_press", { keys: "shift" })] });
      const text = await observed(client, 'checkbox "Subscribe"');
      const password = itemIn(text, toolkit === "gtk4" ? 'textbox "Password"' : 'password "Password"');
      const { x, y } = itemIn(text, 'checkbox "Subscribe"');
      const steps = [
        step("type_text", { ref: password.ref, text: "hunter2" }),
        step("type_text", { ref: itemIn(text, 'textbox "Name"').ref, text: "Zoë" }),
        step("mouse_click", { x, y }),
        step("mouse_click", { ref: itemIn(text, 'button "Save"').ref }),
      ];
      const changes = await client.ok("act", { steps });
      await eventually(() =>
        expect(form.state()).toMatchObject({ name: "Zoë", password: "hunter2", subscribe: true, clicks: ["Save"] }),
      );
      expect(changes).toMatch(/^~ e\d+ textbox "Name" = "Zoë"/m);
      expect(changes).toMatch(/^~ e\d+ checkbox "Subscribe".* checked/m);
      expect(changes).toContain('"Password" = (hidden)');
      expect(changes + (await client.ok("observe", { full: true }))).not.toContain("hunter2");
    },
  );

  test("reads a page's tree and its canvas, and refuses a button that the page has covered", async () => {
    const page = await openPage(desktop, client, PAGE, TREE);
    const text = await observed(client, 'button "Send"');
    expect(text).toContain('heading "Sign up"');
    expect(text).toContain('ocr "Painted words"');
    expect(text).not.toContain("Far below");
    const send = { ref: itemIn(text, 'button "Send"').ref };
    const steps = [
      step("type_text", { ref: itemIn(text, 'password "Password"').ref, text: "hunter2" }),
      step("type_text", { ref: itemIn(text, 'textbox "Name" = "Ann"').ref, text: " Lee" }),
      step("mouse_click", { ref: itemIn(text, 'link "new terms"').ref }),
      step("mouse_click", send),
      step("mouse_click", { ref: itemIn(text, 'button "Cover"').ref }),
    ];
    expect(await client.ok("act", { steps })).not.toContain("hunter2");
    expect(await client.fails("mouse_click", send)).toContain("lies under something else");
    await eventually(() => expect(page.reports).toEqual(["terms", ["Ann Lee", "hunter2"]]));
    await client.ok("close_window", { window_id: page.id });
  });
});

describe("on one desktop", () => {
  let desktop;
  let client;
  beforeAll(async () => {
    desktop = await startDesktop();
    client = await connect(desktop.env);
  });
  afterAll(async () => {
    await client?.close();
    await desktop?.stop();
  });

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
    let draft;
    {
      await using form = await openForm(desktop, client, toolkit);
      const text = await observed(client, 'button "Keep draft"');
      const refOf = (start) => ({ ref: itemIn(text, start).ref });
      const click = (start) => client.ok("act", { steps: [step("mouse_click", refOf(start))] });
      expect(await client.fails("mouse_click", { ref: "e99999" })).toContain("no reference");
      expect(await client.fails("mouse_click", refOf('button "Print"'))).toContain("is disabled");
      expect(await client.fails("type_text", { ...refOf('button "Save"'), text: "x" })).toContain("takes no text");
      draft = { ref: itemIn(await click('button "Rename"'), 'button "Delete all"').ref };
      expect(await client.fails("mouse_click", refOf('button "Keep draft"'))).toContain("is stale");
      await click('button "Hide"');
      expect(await client.fails("mouse_click", draft)).toContain("is stale");
      const list = await click('combobox "Size"');
      expect(await client.fails("mouse_click", refOf('checkbox "Subscribe"'))).toMatch(/is stale/);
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
    await using second = await openForm(desktop, client, "gtk4");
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
});
