import * as v from "valibot";
import { type Bus, BusFailure, type MethodCall, sessionBus, systemBus } from "../base/dbus";
import { installAdvice, type PackageName } from "../base/distribution";
import { Failure, quoted } from "../base/failure";
import type { Environment } from "../base/program";

/** The login session whose services are meant, for the length of one call. */
export interface Context {
  env: Environment;
  signal: AbortSignal;
}

export interface Service {
  name: string;
  package: PackageName;
}

/** A service or device that this machine lacks. The status shows `reason` alone. */
export class Absent extends Failure {
  constructor(
    readonly reason: string,
    readonly advice?: string,
  ) {
    super(`${reason}, so nothing was done.${advice ? ` ${advice}.` : ""}`);
  }
}

export function notRunning(service: Service): Absent {
  return new Absent(`${service.name} is not running`, `Start it, or install it: ${installAdvice(service.package)}`);
}

/** Runs `work` on a bus, turning the service's absence into an error that names its package. */
export async function onBus<T>(
  service: Service & { bus: "system" | "session" },
  { env }: Context,
  work: (bus: Bus) => Promise<T>,
): Promise<T> {
  try {
    return await work(await (service.bus === "system" ? systemBus : sessionBus)(env));
  } catch (error) {
    throw error instanceof BusFailure && error.absent ? notRunning(service) : error;
  }
}

const managedObjects = v.record(v.string(), v.record(v.string(), v.unknown()));

/** Picks the objects that have an interface, with its properties. */
export type Objects = <Values extends object>(
  name: string,
  values: v.GenericSchema<unknown, Values>,
) => (Values & { path: string })[];

/** All of a service's state in one round trip. It is never started for this: it may be off on purpose. */
export async function readObjects(
  bus: Bus,
  root: Pick<MethodCall, "destination" | "path" | "signal">,
): Promise<Objects> {
  const method = { interface: "org.freedesktop.DBus.ObjectManager", member: "GetManagedObjects", autoStart: false };
  const objects = Object.entries(await bus.call({ ...root, ...method }, managedObjects));
  return (name, values) =>
    objects.flatMap(([path, interfaces]) => (interfaces[name] ? { ...v.parse(values, interfaces[name]), path } : []));
}

/** The one item that goes by `wanted`. The first of an item's names is the one that tells it from the others. */
export function pick<Item>(what: string, wanted: string, items: Item[], namesOf: (item: Item) => string[]): Item {
  const exact = items.filter((item) => namesOf(item)[0] === wanted);
  const matches = exact.length > 0 ? exact : items.filter((item) => namesOf(item).includes(wanted));
  const [match] = matches;
  if (match !== undefined && matches.length === 1) return match;
  const listed = matches.length > 1 ? matches : items;
  const choices = listed.slice(0, 60).map((item) =>
    namesOf(item)
      .map((name) => quoted(name))
      .join(" or "),
  );
  throw new Failure(
    `${matches.length > 1 ? "More than one" : "No"} ${what} is called ${quoted(wanted)}. Nothing was done. ` +
      `Choices: ${choices.join(", ") || "none"}${listed.length > choices.length ? ", …" : ""}.`,
  );
}
