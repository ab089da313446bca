// One control for each kind of setting in kmeot_ui/engine/settings.py.
/** @import { Board } from "../board.js" */
/** @import { Choice, DataChoice, Setting, Switch } from "../wire" */
/** @import { Guide } from "./guide.js" */
import { button, element, menu, setHidden, unknownKind } from "../dom.js";
import { OWN } from "../state/page_state.js";
import { number, scaled } from "./sliders.js";
import { Tip } from "./tip.js";

/** @typedef {{ node: HTMLElement, show: () => void }} Control */

/** @param {Choice | DataChoice} setting @param {Board} board @returns {Control} */
function choice(setting, board) {
  const select = menu(setting.options, { "aria-label": setting.label });
  select.addEventListener("change", () => board.set({ [setting.name]: select.value }));
  return {
    node: element(
      "label",
      { class: "control choice", "data-help": setting.help },
      element("span", {}, setting.label),
      select,
    ),
    show() {
      const offered = board.frame?.offered[setting.name];
      for (const option of select.options) {
        option.disabled = offered?.includes(option.value) === false;
        setHidden(option, option.disabled);
      }
      select.value = board.choice(setting.name);
    },
  };
}

/**
 * A choice as a row of buttons. If some options have no button, a menu lists them all.
 * @param {Setting} setting @param {string[]} shown The options that get a button. Empty means all.
 * @param {Board} board @returns {Control}
 */
export function tabs(setting, shown, board) {
  if (setting.kind !== "Choice" && setting.kind !== "DataChoice")
    throw new TypeError(`The setting ${setting.name} is no choice.`);
  const { name, options, label } = setting;
  const choose = (/** @type {string} */ option) => board.set({ [name]: option });
  const buttons = (shown.length ? shown : Object.keys(options)).map((option) =>
    button(options[option], () => choose(option), { value: option }),
  );
  const more = menu({ "": "More…", ...options }, { "aria-label": label });
  more.options[0].disabled = true;
  more.addEventListener("change", () => choose(more.value));
  // The visitor's own data has a button of its own.
  const hasMore = Object.keys(options).some((option) => option !== OWN && !shown.includes(option));
  const parts = shown.length ? [...buttons, more] : buttons;
  return {
    node: element(
      "div",
      { class: "tabs", role: "group", "aria-label": `Choice of ${label}` },
      ...parts,
    ),
    show() {
      const chosen = board.choice(name);
      const offered = board.frame?.offered[name];
      for (const each of buttons) {
        each.ariaPressed = String(each.value === chosen);
        setHidden(each, offered?.includes(each.value) === false);
      }
      more.value = shown.includes(chosen) ? "" : chosen;
      more.classList.toggle("chosen", more.value !== "");
      setHidden(more, !hasMore && !more.value);
    },
  };
}

/** @param {Switch} setting @param {Board} board @returns {Control} */
function toggle(setting, board) {
  const box = element("input", { type: "checkbox", role: "switch" });
  box.addEventListener("change", () => board.set({ [setting.name]: box.checked }));
  return {
    node: element(
      "label",
      { class: "control switch", "data-help": setting.help },
      box,
      setting.label,
    ),
    show: () => (box.checked = Boolean(board.state.values[setting.name])),
  };
}

/** @param {Setting} setting @param {Guide | null} guide @param {Board} board @returns {Control} */
export function control(setting, guide, board) {
  switch (setting.kind) {
    case "Choice":
    case "DataChoice":
      return choice(setting, board);
    case "Switch":
      return toggle(setting, board);
    case "Number":
      return number(setting, board);
    case "Scaled":
      return scaled(setting, guide, board);
    case "Edits":
    case "Pin":
      throw new TypeError(`The setting ${setting.name} has no control.`);
    default:
      return unknownKind(setting);
  }
}

/** Explains the control that is pointed at. @param {AbortSignal} signal Removes its listeners. */
export function helpTip(signal) {
  /** @param {Element} target */
  const subjectAt = (target) => {
    const anchor = target.closest(".kmeot [data-help]");
    const help = anchor?.getAttribute("data-help");
    const isBeside = Boolean(anchor?.closest(".kmeot:not(.strip) .rail"));
    return anchor && help ? { anchor, words: [help], isBeside } : null;
  };
  return new Tip("kmeot-help", subjectAt, signal).node;
}
