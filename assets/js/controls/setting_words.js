// Settings in words, for labels and captions.
/** @import { Board } from "../board.js" */
/** @import { Setting } from "../wire" */
import { brief } from "./numerals.js";

/** @param {Setting} setting */
export function nameOf(setting) {
  if (setting.kind === "Scaled") return `${setting.symbol} ${setting.label}`.trim();
  return "label" in setting ? setting.label : setting.name;
}

/** Empty for a switch that is off. @param {string} name @param {Board} board */
export function withValue(name, board) {
  const setting = board.state.setting(name);
  switch (setting.kind) {
    case "Scaled":
    case "Number": {
      const symbol = setting.kind === "Scaled" && setting.symbol;
      return `${symbol || setting.label} = ${brief(board.number(name) ?? NaN)}`;
    }
    case "Choice":
    case "DataChoice":
      return `${setting.label}: ${setting.options[board.choice(name)]}`;
    case "Switch":
      return board.state.values[name] ? setting.label : "";
    default:
      return "";
  }
}

/** Those that bear on what is on screen. @param {Board} board @param {string[]} leftOut */
export function settingsInWords(board, leftOut = []) {
  const names = (board.frame?.inUse ?? []).filter((name) => !leftOut.includes(name));
  const said = names.map((name) => withValue(name, board)).filter(Boolean);
  if (board.frame?.isEdited) said.push("with changes by hand");
  return said.join(" · ");
}
