// The tools import this on first use, so that the TOML parsers cost nothing at start-up.
export { applyChange } from "./apply";
export { UmbrielBinary } from "./binary";
export { prepareChange, previewOf } from "./change";
export { optionList, umbrielInfo } from "./info";
export { removeKeybind, setKeybind } from "./keybinds";
export { resetOption, setOption } from "./options";
export { addRule, removeRule, replaceRule } from "./rules";
export { configText } from "./view";
