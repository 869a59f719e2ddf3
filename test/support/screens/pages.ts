import { seeded, THEMES } from "./content";

const FONTS = ["DejaVu Sans", "Liberation Sans", "Noto Sans", "Inter", "Cantarell", "Roboto", "Liberation Serif"];
const ICONS = [
  '<circle cx="7" cy="7" r="5"/><path d="M11 11l4 4"/>',
  '<path d="M2 8l6-6 6 6v6H2z"/>',
  '<path d="M2 3h5l1 2h6v8H2z"/>',
  '<path d="M2 4h12M2 8h12M2 12h12"/>',
  '<path d="M2 9l4 4 8-10"/>',
];

/** A page of panels that differ in theme, font and size, full of the controls that applications have. */
export function interfacePage(seed: number): string {
  const { between, pick, several, words } = seeded(seed);
  const icon = () =>
    `<svg viewBox="0 0 16 16" width="1.2em" fill="none" stroke="currentColor" stroke-width="1.5">${pick(ICONS)}</svg>`;
  const row = (low, high, make) => `<div class="row">${several(low, high, make).join("")}</div>`;
  const cells = () => several(3, 3, () => `<td>${words(1, 2)}</td>`).join("");
  const parts = [
    () =>
      `<div style="font-size:${pick([22, 28, 36, 48, 72, 110])}px;font-weight:${pick([300, 400, 700])}">${words(1, 2)}</div>`,
    () => `<p>${words(6, 14)}, <a>${words(1, 3)}</a> ${words(3, 9)}. <b>${words(1, 2)}</b> <i>${words(2, 4)}</i>.</p>`,
    () => `<p style="color:var(--dim);font-size:.85em">${words(5, 14)}</p>`,
    () => `<p>${words(2, 5)} <code>${words(1, 2)}</code> ${words(2, 4)} <mark>${words(1, 3)}</mark> ${words(1, 4)}</p>`,
    () => row(2, 4, () => `<span class="button ${pick(["filled", "outlined", "shaded"])}">${words(1, 2)}</span>`),
    () => row(2, 5, () => `<span class="badge ${pick(["filled", "outlined"])}">${words(1, 1)}</span>`),
    () => row(3, 5, () => `<span style="margin-right:.8em">${words(1, 1)}</span>`),
    () => row(1, 2, () => `<label><input type="${pick(["checkbox", "radio"])}" checked> ${words(1, 3)}</label>`),
    () => row(1, 1, () => `${words(1, 1)}: <span class="field">${words(1, 3)}</span>`),
    () =>
      several(2, 4, (index) => `<div class="item ${index === 1 ? "filled" : ""}">${icon()}${words(1, 3)}</div>`).join(
        "",
      ),
    () => `<table>${several(2, 3, () => `<tr>${cells()}</tr>`).join("")}</table>`,
    () => `<div class="banner">${words(2, 5)}</div>`,
  ];
  const panel = () => {
    const [back, text, dim, accent] = pick(THEMES);
    const font = `${pick([11, 12, 13, 14, 14, 15, 16, 18])}px/${pick([1.25, 1.4, 1.6])} '${pick(FONTS)}'`;
    const style = `background:${back};color:${text};--dim:${dim};--accent:${accent};font:${font}`;
    return `<section style="${style}">${several(7, 11, () => pick(parts)()).join("")}</section>`;
  };
  return `<!doctype html><meta charset="utf-8"><style>
    body { margin: 0; height: 100vh; display: flex; overflow: hidden }
    section { flex: 1; padding: ${between(6, 24)}px; overflow: hidden }
    section > * { margin: 0 0 .7em }
    .row { display: flex; flex-wrap: wrap; gap: .5em; align-items: center }
    .button { padding: .4em 1em; border-radius: ${between(0, 8)}px }
    .badge { padding: .15em .6em; border-radius: 1em; font-size: .85em; font-weight: 700 }
    .filled, mark { background: var(--accent); color: #fff }
    .outlined, .field, td { border: 1px solid var(--dim) }
    .shaded { background: linear-gradient(#fdfdfd, #d5d5d5); color: #222; box-shadow: 0 1px 3px #0008 }
    .field { padding: .25em .4em; min-width: 12em }
    .item { display: flex; gap: .6em; align-items: center; padding: .25em .5em; margin: 0 }
    .banner { padding: 1em; color: #fff; background: linear-gradient(100deg, #5b21b6, #be185d, #c2410c) }
    a { color: var(--accent); text-decoration: underline }
    code { font-family: 'DejaVu Sans Mono'; background: #8883; padding: .1em .3em; border-radius: 4px }
    table { border-collapse: collapse } td { padding: .15em .4em }
  </style>${several(2, 3, panel).join("")}`;
}
