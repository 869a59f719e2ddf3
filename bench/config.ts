import { codeIn, configHome } from "../test/support/config";
import { measure, median } from "./support";

const EDITS = {
  set_option: { key: "layout.gap", value: 12 },
  reset_option: { key: "layout.gap" },
  set_keybind: { chord: "Mod+B", action: "spawn firefox" },
  remove_keybind: { chord: "Mod+Q" },
  add_rule: { list: "window_rule", rule: { "match.app_id": "^mpv$", default_floating: true } },
  replace_rule: { list: "window_rule", position: 2, rule: { "match.app_id": "^mpv$", opacity: 0.9 } },
  remove_rule: { list: "window_rule", position: 2 },
};

function configOf(lines) {
  const rule = (_, at) => `\n# Rule ${at}\n[[window_rule]]\nmatch.app_id = "^app${at}$"\nopacity = 0.95\n`;
  const head = '[layout]\ngap = 8\n[keybinds]\n"Mod+Q" = "window-close"\n[environment]\nA = "b"\n';
  return head + Array.from({ length: lines / 5 }, rule).join("");
}

/** Timed in pairs, so that a change in the machine's load hits both alike. */
async function measureBeyond(work, floor) {
  const once = { runs: 1, warmUps: 0 };
  const differences = [];
  for (let run = 0; run < 21; run++) differences.push((await measure(work, once)) - (await measure(floor, once)));
  return median(differences);
}

/** Uses the real Umbriel at UMBRIEL_BIN if there is one. Either way, validation is timed beside each preview. */
export default async function (report) {
  const real = process.env.UMBRIEL_BIN;
  for (const lines of [400, 4000, 10_000]) {
    await using home = configHome(configOf(lines), real ? "real" : "typed");
    const server = await home.serve({ elicit: null });
    const hasConfigCommand = (await Bun.$`umbriel --help`.env(home.env).text()).includes("config validate");
    const command = ["umbriel", ...(hasConfigCommand ? ["config"] : []), "validate", "-c", home.path()];
    const validate = () => Bun.spawn(command, { env: home.env, stdio: ["ignore", "ignore", "ignore"] }).exited;
    const size = `${lines.toLocaleString("en")} lines`;
    const options = { runs: 15, warmUps: 3 };

    const first = await measure(() => server.ok("set_option", EDITS.set_option), { runs: 1, warmUps: 0 });
    report.row(`A server's first preview, ${size}, in all`, first);
    report.row(`Umbriel's own validation, ${size}`, await measure(validate, options));
    for (const [tool, input] of Object.entries({ ...EDITS, read_config: {} })) {
      const beyond = await measureBeyond(() => server.ok(tool, input), validate);
      report.row(`${tool}, ${size}, beyond validation`, beyond, lines === 400 && tool in EDITS ? { atMost: 20 } : {});
    }
    let confirmation = "";
    const before = async (value) => {
      confirmation = codeIn(await server.ok("set_option", { key: "layout.gap", value: value + 20 }));
    };
    const apply = () => server.ok("apply_config_change", { confirmation });
    report.row(`apply_config_change with a backup, ${size}`, await measure(apply, { ...options, before }));
  }
  await using home = configHome("");
  const server = await home.serve();
  report.row("config_options (stand-in schema)", await measure(() => server.ok("config_options", { query: "output" })));
  report.row("umbriel_info", await measure(() => server.ok("umbriel_info")));
}
