import { Failure, quoted } from "../base/failure";
import { type Edit, type Editing, fileFor, type Plan } from "./edit";
import { type Config, type ConfigFile, definingFile } from "./files";
import { otherReading, valueFrom } from "./input";
import { isTable, keyText, listAt, parseKey, type Table, type Value, valueText } from "./toml";

/** For builds with no schema. Validation refuses the ones that a build lacks. */
const KNOWN_LISTS = ["window_rule", "layer_rule", "workspace", "scratchpad", "input.device", "security_context_rule"];

export function addRule(name: string, json: unknown): Plan {
  return (editing) => {
    const { config } = editing;
    const list = listPath(editing, name);
    const defining = definingFile(config, list);
    // Where a later list replaces an earlier one, a rule in any other file would hide the rest.
    const file = config.listsAdd ? fileFor(editing, defining) : (defining ?? config.root);
    const position = listAt(config.merged, list).length + 1;
    const rule = ruleFrom(editing, list, json);
    const own = listAt(file.data, list);
    const change = own.length > 0 ? { path: [...list, own.length], value: rule } : { path: list, value: [rule] };
    return { file, ...change, summary: `Add ${keyText(list)} ${position}`, surprise: uncovered(list, position) };
  };
}

export function replaceRule(name: string, position: number, json: unknown): Plan {
  return (editing) => {
    const list = listPath(editing, name);
    const { file, index, label } = ruleAt(editing.config, list, position);
    return { file, path: [...list, index], value: ruleFrom(editing, list, json), summary: `Replace ${label}` };
  };
}

export function removeRule(name: string, position: number): Plan {
  return (editing) => {
    const { config } = editing;
    const list = listPath(editing, name);
    const { file, index, label } = ruleAt(config, list, position);
    // An empty list left behind would clear the rules of earlier files.
    const path = listAt(file.data, list).length > 1 ? [...list, index] : list;
    const surprise = uncovered(list, listAt(config.merged, list).length - 1);
    return { file, path, value: undefined, summary: `Remove ${label}`, surprise };
  };
}

function listPath({ schema }: Editing, name: string): string[] {
  const lists = schema?.lists() ?? KNOWN_LISTS;
  if (!lists.includes(name)) throw new Failure(`${quoted(name)} is not a rule list. There are: ${lists.join(", ")}.`);
  return parseKey(name);
}

function ruleFrom({ schema }: Editing, list: string[], json: unknown): Table {
  const rule = otherReading(valueFrom(json));
  if (!isTable(rule) || Object.keys(rule).length === 0) throw new Failure("A rule must be an object with a key in it.");
  return schema?.checkedTable([...list, 0], rule) ?? rule;
}

function ruleAt(config: Config, list: string[], position: number): { file: ConfigFile; index: number; label: string } {
  const rules = listAt(config.merged, list);
  const rule = rules[position - 1] ?? "";
  const file = config.files.findLast(({ data }) => isTable(rule) && listAt(data, list).includes(rule));
  if (!file) {
    throw new Failure(
      `${keyText(list)} has ${rules.length} entries, so none at ${position}. read_config numbers them.`,
    );
  }
  return { file, index: listAt(file.data, list).indexOf(rule), label: `${keyText(list)} ${position} (${brief(rule)})` };
}

function brief(rule: Value): string {
  const text = valueText(rule);
  return text.length > 200 ? `${text.slice(0, 200).toWellFormed()}…` : text;
}

function uncovered(list: string[], expected: number): Edit["surprise"] {
  return ({ merged }) => {
    const extra = listAt(merged, list).length - expected;
    return extra > 0 ? `${extra} ${keyText(list)} entries of included files, overridden so far, then apply` : undefined;
  };
}
