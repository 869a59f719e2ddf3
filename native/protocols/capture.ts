export const CAPTURE = {
  zwlr_screencopy_manager_v1: {
    version: 3,
    requests: {
      capture_output: "n:zwlr_screencopy_frame_v1 i o:wl_output",
      capture_output_region: "n:zwlr_screencopy_frame_v1 i o:wl_output i i i i",
      destroy: "",
    },
    events: {},
  },
  zwlr_screencopy_frame_v1: {
    version: 3,
    requests: { copy: "o:wl_buffer", destroy: "", copy_with_damage: "o:wl_buffer" },
    events: {
      buffer: "u u u u",
      flags: "u",
      ready: "u u u",
      failed: "",
      damage: "u u u u",
      linux_dmabuf: "u u u",
      buffer_done: "",
    },
  },
  ext_foreign_toplevel_list_v1: {
    version: 1,
    requests: { stop: "", destroy: "" },
    events: { toplevel: "n:ext_foreign_toplevel_handle_v1", finished: "" },
  },
  ext_foreign_toplevel_handle_v1: {
    version: 1,
    requests: { destroy: "" },
    events: { closed: "", done: "", title: "s", app_id: "s", identifier: "s" },
  },
  ext_image_capture_source_v1: { version: 1, requests: { destroy: "" }, events: {} },
  ext_output_image_capture_source_manager_v1: {
    version: 1,
    requests: { create_source: "n:ext_image_capture_source_v1 o:wl_output" },
    events: {},
  },
  ext_foreign_toplevel_image_capture_source_manager_v1: {
    version: 1,
    requests: { create_source: "n:ext_image_capture_source_v1 o:ext_foreign_toplevel_handle_v1" },
    events: {},
  },
  ext_image_copy_capture_manager_v1: {
    version: 1,
    requests: { create_session: "n:ext_image_copy_capture_session_v1 o:ext_image_capture_source_v1 u" },
    events: {},
  },
  ext_image_copy_capture_session_v1: {
    version: 1,
    requests: { create_frame: "n:ext_image_copy_capture_frame_v1", destroy: "" },
    events: { buffer_size: "u u", shm_format: "u", dmabuf_device: "a", dmabuf_format: "u a", done: "", stopped: "" },
  },
  ext_image_copy_capture_frame_v1: {
    version: 1,
    requests: { destroy: "", attach_buffer: "o:wl_buffer", damage_buffer: "i i i i", capture: "" },
    events: { transform: "u", damage: "i i i i", presentation_time: "u u u", ready: "", failed: "u" },
  },
} as const;
