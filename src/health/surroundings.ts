import { messageOf, quoted } from "../base/failure";
import type { Environment } from "../base/program";
import { diagnosticText, UmbrielBinary } from "../config/binary";
import { configInUse } from "../config/files";
import type { Desktop } from "../desktop/desktop";
import { optionalServices } from "../services/status";
import type { Finding } from "./finding";

const MOST_ERRORS = 10;

export async function configFindings(openDesktop: () => Promise<Desktop>, signal: AbortSignal): Promise<Finding[]> {
  const name = "compositor config";
  try {
    const errors = await configErrors(await openDesktop(), signal);
    if (errors.length === 0) return [{ name, status: "ok", detail: "no errors reported" }];
    const details = errors.slice(0, MOST_ERRORS).map((error) => quoted(error, 300));
    if (errors.length > MOST_ERRORS) details.push(`and ${errors.length - MOST_ERRORS} more`);
    return details.map((detail) => ({ name, status: "note", detail }));
  } catch (error) {
    return [{ name, status: "note", detail: `Not checked. ${messageOf(error)}` }];
  }
}

async function configErrors({ compositor, env, isPrivate }: Desktop, signal: AbortSignal): Promise<string[]> {
  if (compositor.name !== "Umbriel" || isPrivate) return (await compositor.health()).configErrors;
  // Umbriel's socket does not report them; its command does.
  const binary = new UmbrielBinary(env, signal);
  return (await binary.validate(configInUse(binary))).map(diagnosticText);
}

export async function serviceFindings(env: Environment): Promise<Finding[]> {
  const services = await optionalServices(env);
  const present = services.filter(({ problem }) => !problem).map(({ name }) => name);
  return [
    { name: "optional services", status: "ok", detail: present.join(", ") || "none" },
    ...services.flatMap(({ name, problem, advice }): Finding[] =>
      problem ? [{ name, status: "note", detail: problem, fix: advice }] : [],
    ),
  ];
}
