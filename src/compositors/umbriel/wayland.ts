import { Failure } from "../../base/failure";
import type { CompositorLink } from "../../desktop/compositor";
import type { Output } from "../../desktop/model";
import type { WorkspaceReply } from "./replies";

export async function waylandOutputs(
  _link: CompositorLink,
): Promise<Pick<Output, "name" | "description" | "box" | "scale" | "transform" | "mode">[]> {
  throw new Failure("This build of Umbriel reports its outputs only over Wayland.");
}

export async function waylandWorkspaces(_link: CompositorLink): Promise<WorkspaceReply[]> {
  throw new Failure("This build of Umbriel reports its workspaces only over Wayland.");
}
