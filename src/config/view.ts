import { Failure, quoted } from "../base/failure";
import { diagnosticText, type UmbrielBinary } from "./binary";
import { type Config, type ConfigFile, configInUse, loadConfig, ownConfigPath } from "./files";
import { masked } from "./masking";
import { lineEnd, lineStart, type Span, sectionsOf } from "./syntax";
import { isRuleList, keyText, leaves, type Path, parseKey, startsWith, type Value, valueAt } from "./toml";

const MAX_DIAGNOSTICS = 50;

/** Each file in the order it is merged, so that rules are shown in the order of their positions. */
export async function configText(binary: UmbrielBinary, sectionName: string | undefined): Promise<string> {
  const path = configInUse(binary);
  const [config, diagnostics] = await Promise.all([loadConfig(binary, path), binary.validate(path)]);
  const section = sectionName === undefined ? undefined : parseKey(sectionName.replace(/^\[+|\]+$/g, ""));
  const shown = config.files.filter(({ data, problem }) => !section || problem || valueAt(data, section) !== undefined);
  if (shown.length === 0) {
    const sections = Object.keys(config.merged).join(", ") || "none";
    throw new Failure(`The config has no section ${quoted(sectionName ?? "")}. It has: ${sections}.`);
  }
  const positions = positionsIn(config);
  return [
    `Config: ${path}${path === ownConfigPath(binary) ? "" : " (the system's; the first edit copies it for the user)"}`,
    `Validation: ${diagnostics.length > 0 ? `${diagnostics.length} to look at` : "ok"}`,
    ...diagnostics.slice(0, MAX_DIAGNOSTICS).map(diagnosticText),
    ...(shown.length > 1 ? ["Included files come first, and later files win."] : []),
    ...shown.map((file) => `\n==> ${file.path}${rulesNote(file, positions)}\n${fileText(file, section, positions)}`),
  ].join("\n");
}

type Positions = Map<Value | undefined, number>;

function ruleLists(data: Value): [string[], Value[]][] {
  return leaves(data).flatMap(([keys, value]) => (isRuleList(value) ? [[keys, value]] : []));
}

function positionsIn({ merged }: Config): Positions {
  return new Map(ruleLists(merged).flatMap(([, rules]) => rules.map((rule, at) => [rule, at + 1] as const)));
}

function rulesNote({ data }: ConfigFile, positions: Positions): string {
  const notes = ruleLists(data).map(([list, rules]) => {
    const first = positions.get(rules[0]);
    if (!first) return `${keyText(list)} is overridden by a later file, and has no positions`;
    return `${keyText(list)} ${first}${rules.length > 1 ? ` to ${first + rules.length - 1}` : ""}`;
  });
  return notes.length > 0 ? ` (${notes.join("; ")})` : "";
}

function fileText(file: ConfigFile, section: Path | undefined, positions: Positions): string {
  const mayHoldSecrets = file.text.includes("environment") || "environment" in file.data;
  if (file.problem) {
    return `${file.problem}\n${mayHoldSecrets ? "Not shown, since its environment values cannot be masked." : file.text}`;
  }
  const text = mayHoldSecrets ? masked(file.text) : file.text;
  return section ? excerpt(text, file, section, positions) : text;
}

function excerpt(text: string, { data }: ConfigFile, wanted: Path, positions: Positions): string {
  const sections = sectionsOf(text);
  const lines = ({ start, end }: Span): string => text.slice(lineStart(text, start), lineEnd(text, end));
  return sections
    .map(({ path, header, pairs }, at) => {
      if (header && startsWith(path, wanted)) {
        const next = sections[at + 1]?.header?.start;
        const position = positions.get(valueAt(data, path));
        const body = text.slice(lineStart(text, header.start), next && lineStart(text, next));
        return position ? `# position ${position}\n${body}` : body;
      }
      const inside = pairs.filter((pair) => startsWith(pair.path, wanted) || startsWith(wanted, pair.path));
      if (inside.length === 0) return "";
      return [...(header ? [header] : []), ...inside].map(lines).join("");
    })
    .join("");
}
