/** ext-data-control is wlr-data-control under another name. */
function dataControl<Prefix extends "ext" | "zwlr">(prefix: Prefix) {
  const source = `${prefix}_data_control_source_v1` as const;
  const device = `${prefix}_data_control_device_v1` as const;
  const offer = `${prefix}_data_control_offer_v1` as const;
  return {
    manager: {
      version: 1,
      requests: { create_data_source: `n:${source}`, get_data_device: `n:${device} o:wl_seat` },
      events: {},
    },
    device: {
      version: 1,
      requests: { set_selection: `?o:${source}`, destroy: "" },
      events: { data_offer: `n:${offer}`, selection: `?o:${offer}`, finished: "", primary_selection: `?o:${offer}` },
    },
    source: { version: 1, requests: { offer: "s", destroy: "" }, events: { send: "s h", cancelled: "" } },
    offer: { version: 1, requests: { receive: "s h", destroy: "" }, events: { offer: "s" } },
  } as const;
}

const ext = dataControl("ext");
const wlr = dataControl("zwlr");

export const CLIPBOARD = {
  ext_data_control_manager_v1: ext.manager,
  ext_data_control_device_v1: ext.device,
  ext_data_control_source_v1: ext.source,
  ext_data_control_offer_v1: ext.offer,
  zwlr_data_control_manager_v1: wlr.manager,
  zwlr_data_control_device_v1: wlr.device,
  zwlr_data_control_source_v1: wlr.source,
  zwlr_data_control_offer_v1: wlr.offer,
} as const;
