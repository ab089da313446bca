// Settings in words, for labels and captions.
/** @import { Board } from "../board.js" */
/** @import { Setting } from "../wire" */
import { brief } from "./numerals.js";

/** @param {Setting} setting */
export function nameOf(setting) {
  if (setting.kind === "Scaled") return `${setting.symbol} ${setting.label}`.trim();
  return "label" in setting ? setting.label : setting.name;
}

/** Spells a setting and its value, unless it is off. @param {string} name @param {Board} board */
function withValue(name, board) {
  const setting = board.state.setting(name);
  switch (setting.kind) {
    case "Scaled":
    case "Number": {
      const words =
        setting.kind === "Scaled" ? `${setting.label} ${setting.symbol}` : setting.label;
      return `${words.trim()}\u00a0=\u00a0${brief(board.number(name) ?? NaN)}`;
    }
    case "Choice":
    case "DataChoice": {
      const chosen = board.choice(name);
      return chosen === "none" ? "" : `${setting.label}: ${setting.options[chosen]}`;
    }
    case "Switch":
      return board.state.values[name] ? setting.label : "";
    default:
      return "";
  }
}

/** Spells the settings that affect the screen. @param {Board} board @param {string[]} leftOut */
export function settingsInWords(board, leftOut = []) {
  const names = (board.frame?.inUse ?? []).filter((name) => !leftOut.includes(name));
  const said = names.map((name) => withValue(name, board)).filter(Boolean);
  if (board.frame?.isEdited) said.push("with changes by hand");
  return said;
}
