import { expect, test } from "bun:test";
import { desktopForFile, itemIn, observed, openForm, step } from "../support/forms";
import { openPage } from "../support/programs";
import { eventually } from "../support/until";

const PAGE = `<h1>Sign up</h1>
  <p style="width: 12em; font: 16px monospace">Read all of the <a href="#" onclick="report('terms')">new terms</a> before you go on</p>
  <p><label>Name <input id="person" value="Ann"></label> <label>Password <input type="password" id="secret"></label>
  <p><button onclick="report([person.value, secret.value])">Send</button>
  <button onclick="veil.hidden = false">Cover</button>
  <div id="veil" hidden style="position: fixed; inset: 0; background: #0004" onclick="report('veil')"></div>
  <p><canvas id="board"></canvas><div style="height: 3000px"></div><button>Far below</button>
  <script>Object.assign(board.getContext("2d"), { font: "24px sans-serif" }).fillText("Painted words", 10, 40)</script>`;

for (const scale of [1, 1.5]) {
  const { desktop, client } = await desktopForFile({ outputs: [{ width: 1920, height: 1080, scale }] });

  test.each([
    ["gtk3", [], []],
    ["gtk3", ["--header-bar"], []],
    ["gtk4", ["--header-bar"], []],
    ["qt", [], []],
  ])(
    `at scale ${scale}, fills in a floating %s form %j by reference and by point, and hides its password`,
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

  test(`at scale ${scale}, reads a page's tree and canvas, and refuses a button that the page has covered`, async () => {
    const page = await openPage(desktop, client, PAGE, scale === 1 ? [] : ["--force-renderer-accessibility"]);
    await observed(client, 'button "Send"');
    // The tree can be ready before the first frame is shown.
    const text = await observed(client, 'ocr "Painted words"');
    expect(text).toContain('heading "Sign up"');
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
}
