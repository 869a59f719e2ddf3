import { type ListedTool, listing } from "../../src/mcp/listing";
import { TOOLS } from "../../src/tools";
import { confirmLaunch } from "../../src/tools/approval-launch";
import type { Tool } from "../../src/tools/tool";

interface Schema {
  type?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  minimum?: number;
  maximum?: number;
  default?: unknown;
  description?: string;
}

function typeText(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeText).join(" or ");
  if (schema.items) return `list of ${typeText(schema.items)}`;
  if (schema.properties) return `{${parameters(schema).join("; ")}}`;
  const range = schema.maximum === undefined ? "" : ` ${schema.minimum} to ${schema.maximum}`;
  return `${schema.type ?? "any JSON"}${range}`;
}

function parameters({ properties = {}, required = [] }: Schema): string[] {
  return Object.entries(properties).map(([name, schema]) => {
    const notes = [schema.description, schema.default === undefined ? undefined : `default ${schema.default}`].filter(
      Boolean,
    );
    const label = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    return `${label}: ${typeText(schema)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
  });
}

function section(tool: Tool): string {
  const { name, description, inputSchema, annotations }: ListedTool = listing(tool);
  const kind = annotations.readOnlyHint ? " Only reads." : annotations.destructiveHint ? " Destructive." : "";
  const list = parameters(inputSchema).map((line) => `- ${line}\n`);
  return `### ${name}\n\n${description} *Profile: ${tool.profile}.${kind}*\n${list.length > 0 ? "\n" : ""}${list.join("")}`;
}

export function toolReference(): string {
  const groups = Object.entries({ ...TOOLS, "With --confirm-launch": [confirmLaunch] });
  return [
    "# Tools\n",
    "Generated from the definitions by `bun scripts/lib/tool-reference.ts > docs/tools.md`. Each heading is a group for\n" +
      "`--toolsets`. Bold parameters are required, and the others accept `null`. The profile is the lowest that may call\n" +
      "the tool; some arguments need more.\n",
    ...groups.flatMap(([group, tools]) => [`## ${group}\n`, ...tools.map(section)]),
  ].join("\n");
}

if (import.meta.main) process.stdout.write(toolReference());
