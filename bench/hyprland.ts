import { connect } from "../test/support/client";
import { client, numbered, startStandIn } from "../test/support/hyprland-stand-in";
import { measure } from "./support";

/** Real Hyprland runs only in an emulated machine, where times mean nothing. This times our side and the stand-in's. */
export default async (report) => {
  using standIn = await startStandIn();
  await using mcp = await connect(standIn.env);
  for (const count of [2, 20, 200]) {
    standIn.replies.clients = Array.from({ length: count }, (_, index) => client(index + 1, numbered(1)));
    const time = await measure(() => mcp.ok("list_windows"), { runs: 100, warmUps: 20 });
    report.row(`list_windows, ${count} windows, on the Hyprland stand-in`, time);
  }
};
