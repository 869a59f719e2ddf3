import { readdirSync, readlinkSync } from "node:fs";
import { environmentOf, programOf } from "../../base/processes";

const ANSWER_LIMIT_MS = 1000;
const QUESTION = [
  ...["list-panes", "-a", "-F", "pane #{pane_pid} #{session_id}", ";"],
  ...["list-clients", "-F", "client #{client_pid} #{session_id}"],
];

export interface TmuxClient {
  pid: number;
  /** It is attached to a session that holds the agent's pane. */
  showsAgent: boolean;
}

/** The tmux server that the agent runs under. It is no child of any terminal: its clients are. */
export class Tmux {
  private known: TmuxClient[] = [];
  private connections = "";

  static among(ancestors: readonly number[]): Tmux | undefined {
    const line = [process.pid, ...ancestors];
    const index = line.findIndex((pid) => programOf(pid) === "tmux: server");
    const [pane, server] = [line[index - 1], line[index]];
    // Harnesses strip our own environment, so the pane's is read.
    const socket = pane && environmentOf(pane).TMUX?.replace(/,\d+,-?\d+$/, "");
    return pane && server && socket ? new Tmux(server, pane, socket) : undefined;
  }

  private constructor(
    private readonly server: number,
    private readonly pane: number,
    private readonly socket: string,
  ) {}

  /** Asks only when a client has come or gone, so one may have switched session since. */
  clients(): TmuxClient[] {
    return this.connections === socketsOf(this.server) ? this.known : this.ask();
  }

  /** When tmux does not answer, any client that it last had may be showing the agent. */
  ask(): TmuxClient[] {
    const connections = socketsOf(this.server) ?? "";
    const lines = this.answer()?.map((line) => line.split(" "));
    if (!lines) return this.known.map(({ pid }) => ({ pid, showsAgent: true }));
    const sessions = lines.filter(([kind, pid]) => kind === "pane" && Number(pid) === this.pane).map(([, , id]) => id);
    this.connections = connections;
    this.known = lines
      .filter(([kind]) => kind === "client")
      .map(([, pid, session]) => ({ pid: Number(pid), showsAgent: sessions.includes(session) }));
    return this.known;
  }

  private answer(): string[] | undefined {
    try {
      // Its own executable is sure to speak its protocol, even after an upgrade.
      const argv = [`/proc/${this.server}/exe`, "-S", this.socket, ...QUESTION];
      const { success, stdout } = Bun.spawnSync(argv, { timeout: ANSWER_LIMIT_MS, killSignal: "SIGKILL" });
      return success ? stdout.toString().split("\n") : undefined;
    } catch {
      // It has exited.
      return undefined;
    }
  }
}

function socketsOf(pid: number): string | undefined {
  try {
    const links = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    return links.filter((link) => link.startsWith("socket:")).join();
  } catch {
    // One closed as we looked.
    return undefined;
  }
}
