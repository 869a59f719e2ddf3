import { CAPTURE } from "./capture";
import { CLIPBOARD } from "./clipboard";
import { CORE } from "./core";
import { INPUT } from "./input";
import { WORKSPACE } from "./workspace";

/**
 * Messages stand in opcode order; requests after the last that we send are left out. Arguments use libwayland's letters:
 * int, uint, fixed, string, object, new id, array, and h for a descriptor. `?` allows null, and `:` names an interface.
 */
export const PROTOCOLS = { ...CORE, ...CAPTURE, ...INPUT, ...CLIPBOARD, ...WORKSPACE };

export type InterfaceName = keyof typeof PROTOCOLS;

export interface Argument {
  type: string;
  nullable: boolean;
  interfaceName?: InterfaceName;
}

export interface Message {
  name: string;
  opcode: number;
  args: Argument[];
}

export function messagesOf(table: Record<string, string>): Message[] {
  return Object.entries(table).map(([name, signature], opcode) => ({
    name,
    opcode,
    args: (signature ? signature.split(" ") : []).map((word) => {
      const [letters = "", interfaceName] = word.split(":");
      return {
        type: letters.slice(-1),
        nullable: letters.startsWith("?"),
        interfaceName: interfaceName as InterfaceName,
      };
    }),
  }));
}
