import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A real dbus-daemon that can start no service, so nothing installed on the machine is ever reached through it. */
export async function startBus(listen?: string) {
  const folder = mkdtempSync(join(tmpdir(), "umbriel-bus-"));
  const config = join(folder, "bus.conf");
  writeFileSync(
    config,
    `<busconfig><listen>${listen ?? `unix:path=${folder}/bus`}</listen><auth>EXTERNAL</auth>
      <policy context="default"><allow user="*"/><allow own="*"/>
        <allow send_destination="*"/><allow receive_sender="*"/></policy>
      <limit name="max_replies_per_connection">50000</limit></busconfig>`,
  );
  const daemon = Bun.spawn(["dbus-daemon", "--nofork", "--print-address", `--config-file=${config}`], {
    stderr: "ignore",
  });
  const { value } = await daemon.stdout.getReader().read();
  return {
    address: Buffer.from(value).toString().trim(),
    daemon,
    async [Symbol.asyncDispose]() {
      daemon.kill("SIGKILL");
      await daemon.exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
