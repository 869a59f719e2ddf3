export const INPUT = {
  zwlr_virtual_pointer_manager_v1: {
    version: 1,
    requests: { create_virtual_pointer: "?o:wl_seat n:zwlr_virtual_pointer_v1" },
    events: {},
  },
  zwlr_virtual_pointer_v1: {
    version: 1,
    requests: {
      motion: "u f f",
      motion_absolute: "u u u u u",
      button: "u u u",
      axis: "u u f",
      frame: "",
      axis_source: "u",
      axis_stop: "u u",
      axis_discrete: "u u f i",
      destroy: "",
    },
    events: {},
  },
  zwp_virtual_keyboard_manager_v1: {
    version: 1,
    requests: { create_virtual_keyboard: "o:wl_seat n:zwp_virtual_keyboard_v1" },
    events: {},
  },
  zwp_virtual_keyboard_v1: {
    version: 1,
    requests: { keymap: "u h u", key: "u u u", modifiers: "u u u u", destroy: "" },
    events: {},
  },
  ext_idle_notifier_v1: {
    version: 2,
    requests: {
      destroy: "",
      get_idle_notification: "n:ext_idle_notification_v1 u o:wl_seat",
      get_input_idle_notification: "n:ext_idle_notification_v1 u o:wl_seat",
    },
    events: {},
  },
  ext_idle_notification_v1: { version: 1, requests: { destroy: "" }, events: { idled: "", resumed: "" } },
  org_kde_kwin_idle: {
    version: 1,
    requests: { get_idle_timeout: "n:org_kde_kwin_idle_timeout o:wl_seat u" },
    events: {},
  },
  org_kde_kwin_idle_timeout: { version: 1, requests: { release: "" }, events: { idle: "", resumed: "" } },
} as const;
