import type { Path } from "./toml";

const LAYOUT = `{mode,gap,extent_presets,width_presets,new_exits_fullscreen,client_maximize,struts.{left,right,top,bottom},
  scrolling.{default_extent_fraction,default_width_fraction,center_underfull_strip,center_focused,center_on_overview_select},
  dwindle.{preserve_split,new_toward_cursor},master.{position,default_width_fraction,new_on_top,new_becomes_master},
  stacking.drop_zones,tabs.{default_display,new_tab_position,wrap_focus,scroll_switches_tabs,middle_click_closes}}`;
const TIMELINE = "enabled,duration_ms,curve";
const BLUR = "blur,blur_popups,blur_optimized,blur_ignore_alpha,dim_behind,supersample";
const POINTER = `enabled,tap,tap_and_drag,drag_lock,natural_scroll,left_handed,sensitivity,accel_profile,scroll_method,
  click_method,tap_button_map,disable_while_typing,disable_on_external_mouse,scroll_wheel_step,scroll_button,
  scroll_button_lock,scroll_factor,scroll_factor.{horizontal,vertical}`;

// Keys of every era that cannot run a program, load a file or weaken security, whatever their value. Braces expand as
// in a shell, and * is a name that the user picks. Umbriel gains keys weekly, so no section is trusted as a whole.
const SAFE = [
  `general.{mod_key,show_cheatsheet,honor_restored_maximize,attach_modal_dialogs,nvidia_sync_workaround,
    xwayland_native_resolution,xwayland_primary_output}`,
  `appearance.{border_width,outer_border_width,corner_radius,animation_ms,drag_opacity,prefer_no_csd,opaque_fullscreen,
    blur.{enabled,optimized,passes,radius,noise,brightness,contrast,saturation},shadow.{enabled,softness,offset_x,offset_y},
    title_bar.{mode,height,font,buttons,button_{position,size,gap,padding,corner_radius,glyph,background}},
    tab_bar.{style,height,gap,font,visible,hide_when_single,max_tabs,overflow}}`,
  `animation.{${TIMELINE},beziers.*,springs.*.{damping,stiffness},windows_drag.physics,overview.workspace_curve,
    {windows_in,windows_out,windows_move,workspaces,overview,scratchpad,border,dim_unfocused,layers}.{${TIMELINE}},
    windows_{in,out}.{scale,style},scratchpad.{dim,blur,scale,maximize,fullscreen},dim_unfocused.dim}`,
  "overview.{zoom,scroll_factor_{horizontal,vertical},background_blur,workspace_wallpaper,shortcuts,shortcut_keys}",
  "workspaces.{back_and_forth,empty_above}",
  `{layout,output.*.layout,workspace.layout,scratchpad.layout}.${LAYOUT}`,
  "hot_corners.*.{enabled,delay_ms}",
  "keybinds.*.{repeat,cooldown_ms,submap,allow_when_inhibited}",
  `input.{middle_click_paste,client_window_drag,window_snapping,window_drag_toggle,mod_right_double_click,device.name,
    {keyboard,device}.{repeat_rate,repeat_delay},keyboard.{numlock_toggle,track_layout},{touchpad,mouse,device}.{${POINTER}},
    {tablet,touch}.{enabled,map_to_output},tablet.{map_to_focused_{output,window},left_handed,calibration_matrix},
    cursor.{size,hardware_cursor,follows_focus,hide_when_typing,hide_timeout_ms},
    drag_edge_scroll.{enabled,trigger_zone,delay_ms,max_speed},focus.{follows_mouse,follows_mouse_max_scroll,hover_raises}}`,
  `output.*.{enabled,focus_at_startup,tearing,direct_scanout,cyclic_workspaces,supersample_fullscreen,mode,position,scale,
    render_scale,transform,workspaces,min_workspaces,workspace_axis,vrr,hdr,sdr_{white,transfer,gamut},bit_depth}`,
  `window_rule.{match.{app_id,title,xdg_tag,output,content_type,layout,at_startup,
      is_{focused,floating,maximized,maximized_to_edges,pinned,scratchpad,alone,only_window,dialog,cast_target}},
    default_{output,workspace,scratchpad,floating,fullscreen,maximize,maximize_to_edges,focused,pinned,size,width,
      floating_size.{width,height},floating_size_px.{width,height},position.{x,y,anchor},column_display,
      scrolling_{extent,extent_px,column,column_order}},
    ${BLUR},opacity,border_width,outer_border_width,corner_radius,shadow,title_bar,title_bar_{buttons,color_source},
    confine_pointer,background_render,attach_to_parent,touchpad_scroll_factor,vrr,hdr,tearing}`,
  `layer_rule.{match.{namespace,layer,at_startup},${BLUR}}`,
  "workspace.{name,index,output}",
  "scratchpad.{name,hide_when_empty,proportional_size,modal,sticky}",
];

let safe: Set<string> | undefined;

export function isSafeKey(path: Path): boolean {
  safe ??= new Set(SAFE.flatMap((pattern) => Bun.$.braces(pattern.replace(/\s/g, ""))));
  return safe.has(patternOf(path));
}

/** The dotted key, with * for a name that the user picks. */
export function patternOf(path: Path): string {
  const keys = path.filter((step) => typeof step === "string").map((key) => key.replace(/[.*]/g, "?"));
  return keys
    .join(".")
    .replace(/^(output|keybinds|hot_corners|environment|animation\.(?:beziers|springs))\.[^.]*/, "$1.*");
}
