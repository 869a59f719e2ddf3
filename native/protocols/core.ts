export const CORE = {
  wl_display: {
    version: 1,
    requests: { sync: "n:wl_callback", get_registry: "n:wl_registry" },
    events: { error: "o u s", delete_id: "u" },
  },
  wl_registry: { version: 1, requests: { bind: "u s u n" }, events: { global: "u s u", global_remove: "u" } },
  wl_callback: { version: 1, requests: {}, events: { done: "u" } },
  wl_shm: { version: 1, requests: { create_pool: "n:wl_shm_pool h i" }, events: { format: "u" } },
  wl_shm_pool: { version: 1, requests: { create_buffer: "n:wl_buffer i i i i u", destroy: "" }, events: {} },
  wl_buffer: { version: 1, requests: { destroy: "" }, events: { release: "" } },
  wl_seat: { version: 1, requests: {}, events: { capabilities: "u" } },
  wl_output: {
    version: 4,
    requests: { release: "" },
    events: { geometry: "i i i i i s s i", mode: "u i i i", done: "", scale: "i", name: "s", description: "s" },
  },
  zxdg_output_manager_v1: {
    version: 3,
    requests: { destroy: "", get_xdg_output: "n:zxdg_output_v1 o:wl_output" },
    events: {},
  },
  zxdg_output_v1: {
    version: 3,
    requests: { destroy: "" },
    events: { logical_position: "i i", logical_size: "i i", done: "", name: "s", description: "s" },
  },
} as const;
