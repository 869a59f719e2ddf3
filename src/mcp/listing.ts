import { toJsonSchema } from "@valibot/to-json-schema";
import type { Tool } from "../tools/tool";

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties?: Record<string, object>; required?: string[] };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
  _meta?: Record<string, unknown>;
}

/** A tool as `tools/list` shows it. Checks that JSON Schema cannot express are left out, and still enforced. */
export function listing(tool: Tool): ListedTool {
  const { $schema: _, ...schema } = toJsonSchema(tool.schema, {
    errorMode: "ignore",
    typeMode: "input",
    overrideSchema: ({ jsonSchema }) => {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.required?.length === 0) delete jsonSchema.required;
      return jsonSchema;
    },
  });
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: schema as ListedTool["inputSchema"],
    annotations: { readOnlyHint: tool.effect === "read", destructiveHint: tool.destructive ?? false },
    ...(tool.meta && { _meta: tool.meta }),
  };
}
