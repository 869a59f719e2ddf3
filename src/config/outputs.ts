import { Failure } from "../base/failure";
import type { Output } from "../desktop/model";
import type { Effect } from "./policy";
import { patternOf } from "./safe-keys";
import { type Table, tableAt, valueAt } from "./toml";

export function mayTurnOffOutput({ keys, value, removed }: Effect): boolean {
  return patternOf(keys) === "output.*.enabled" && value === removed;
}

/** Refuses a config that turns off all `live` outputs, or with no desktop to ask, all that it names. */
export function requireLitOutput(config: Table, live: Output[] | undefined): void {
  const sections = Object.entries(tableAt(config, ["output"]));
  const lit = live?.filter(({ enabled }) => enabled).map(namesOf) ?? sections.map(([name]) => [name]);
  const settings = Map.groupBy(
    sections.filter(([, section]) => valueAt(section, ["enabled"]) !== undefined),
    ([name]) => name.toLowerCase(),
  );
  const staysOn = (names: string[]): boolean => {
    const strongest = names.map((name) => settings.get(name.toLowerCase())).find(Boolean);
    return !strongest?.some(([, section]) => valueAt(section, ["enabled"]) === false);
  };
  if (lit.some(staysOn) || (!live && lit.length === 0)) return;
  const which = live
    ? "every enabled output"
    : "every output that the config names, and no desktop is running to show another";
  throw new Failure(`Refused in every profile: this would turn off ${which}. Enable another output first.`);
}

/** The keys that select an output, strongest first: the monitor's make, model and serial beat its connector. */
function namesOf({ name, description, raw }: Output): string[] {
  const identity = raw instanceof Object && "config_name" in raw ? raw.config_name : undefined;
  return [typeof identity === "string" ? identity : description.replace(/ \([^(]*\)$/, ""), name];
}
