import { Failure } from "../../base/failure";
import type { Environment } from "../../base/program";
import type { Action } from "../../desktop/controls";
import { effectOf, parseAction, writeAction } from "./action";
import { umbrielMsg } from "./help";
import type { UmbrielIpc } from "./ipc";
import type { UmbrielState } from "./state";

/** A user's action text, with its target fixed before policy judges it. */
export async function userAction(
  text: string,
  ipc: UmbrielIpc,
  state: UmbrielState,
  env: Environment,
): Promise<Action> {
  const action = parseAction(text);
  const { name, args, words } = action;
  const effect = effectOf(action);
  const spelling = await ipc.spelling();
  let windowId: string | undefined;
  if (effect === "closes-window" || effect === "kills-window") {
    windowId = args.window?.toString() ?? (await state.windows()).find(({ active }) => active)?.id;
    if (!windowId) throw new Failure(`No window has the focus, so ${name} needs a window id. Nothing was done.`);
    args.window = windowId;
  }
  return {
    text: writeAction(action, spelling),
    effect,
    windowId,
    output: effect === "turns-off-output" && args.output ? await connectorOf(String(args.output), state) : undefined,
    async send() {
      if (!words?.length) await ipc.act(name, args);
      else if (spelling === "colon") await ipc.send(action);
      // Only Umbriel's own command line knows the field names of an action that is newer than this server.
      else await umbrielMsg([name, ...words], env);
    },
  };
}

/** An output may also be named by its make, model and serial. */
async function connectorOf(selector: string, state: UmbrielState): Promise<string> {
  return (await state.outputs())?.find(({ config_name }) => config_name === selector)?.name ?? selector;
}
