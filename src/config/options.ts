import { Failure } from "../base/failure";
import { type Editing, fileFor, type Plan } from "./edit";
import { type Config, definingFile } from "./files";
import { otherReading, valueFrom } from "./input";
import { patternOf } from "./safe-keys";
import { isRuleList, isTable, keyText, parseKey, tableAt, valueAt } from "./toml";

export function setOption(key: string, json: unknown): Plan {
  return async (editing) => {
    const { binary, schema, config } = editing;
    const path = optionPath(editing, key);
    const given = valueFrom(json);
    const option = schema?.option(path);
    if (option ? /^(table|map)$/.test(option.type) : isTable(given)) throw wholeSection(path);
    if (isRuleList(given)) throw ruleList(path);
    let value = schema?.checked(path, given) ?? given;
    const isAction = option?.format === "action" || patternOf(path) === "hot_corners.*.action";
    if (isAction && typeof value === "string") value = await binary.actionText(value);
    const other = otherReading(value);
    const secondGuess = schema || other === value || isTable(other) || isRuleList(other) ? undefined : other;
    // Each file has its own includes, and only the root's are an option.
    const file = path[0] === "include" ? config.root : fileFor(editing, definingFile(config, path));
    return { file, path, value, secondGuess, summary: `Set ${keyText(path)}` };
  };
}

export function resetOption(key: string): Plan {
  return (editing) => {
    const { schema, config } = editing;
    const path = optionPath(editing, key);
    const file = definingFile(config, path);
    // A key that this build no longer knows can still be removed.
    if (!file || valueAt(config.merged, path) === undefined) {
      schema?.option(path);
      throw new Failure(`${keyText(path)} is not set, so it has its default already.`);
    }
    const surprise = (after: Config): string | undefined =>
      valueAt(after.merged, path) === undefined
        ? undefined
        : `${keyText(path)} then has its value from ${definingFile(after, path)?.path}, not its default`;
    return { file, path, value: undefined, summary: `Reset ${keyText(path)}`, surprise };
  };
}

function optionPath({ schema, config: { merged } }: Editing, key: string): string[] {
  const path = parseKey(key);
  const [section, name = ""] = path;
  if (section === "keybinds") throw new Failure("Keybinds are changed with set_keybind and remove_keybind.");
  if (section === "output" && path.length > 1 && valueAt(merged, [section, name]) === undefined) {
    // Umbriel ignores the case of an output's name, so a second spelling would make a rival section.
    path[1] = Object.keys(tableAt(merged, [section])).find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
  }
  for (const at of path.keys()) {
    const prefix = path.slice(0, at + 1);
    const isList = schema?.lists().includes(keyText(prefix));
    if (isList || isRuleList(valueAt(merged, prefix))) throw ruleList(prefix);
  }
  if (isTable(valueAt(merged, path)) && !schema?.find(path)?.type.endsWith("_or_table")) throw wholeSection(path);
  return path;
}

function wholeSection(path: string[]): Failure {
  return new Failure(`${keyText(path)} is a whole section. Name one option in it; config_options lists them.`);
}

function ruleList(path: string[]): Failure {
  return new Failure(`${keyText(path)} is a list of rules. Use add_rule, replace_rule or remove_rule.`);
}
