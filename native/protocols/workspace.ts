export const WORKSPACE = {
  ext_workspace_manager_v1: {
    version: 1,
    requests: { commit: "", stop: "" },
    events: {
      workspace_group: "n:ext_workspace_group_handle_v1",
      workspace: "n:ext_workspace_handle_v1",
      done: "",
      finished: "",
    },
  },
  ext_workspace_group_handle_v1: {
    version: 1,
    requests: { create_workspace: "s", destroy: "" },
    events: {
      capabilities: "u",
      output_enter: "o:wl_output",
      output_leave: "o:wl_output",
      workspace_enter: "o:ext_workspace_handle_v1",
      workspace_leave: "o:ext_workspace_handle_v1",
      removed: "",
    },
  },
  ext_workspace_handle_v1: {
    version: 1,
    requests: { destroy: "", activate: "" },
    events: { id: "s", name: "s", coordinates: "a", state: "u", capabilities: "u", removed: "" },
  },
} as const;
