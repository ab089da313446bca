// One control for each kind of setting in kmeot_ui/catalog/settings.py.
/** @import { Board } from "../board.js" */
/** @import { Choice, DataChoice, NumberSetting, Scaled, Setting, Switch } from "../wire" */
import { button, element, menu, unknownKind } from "../dom.js";
import { brief, readingsOf, threeDigits } from "./numerals.js";

/** @typedef {{ node: HTMLElement, show: () => void }} Control */

/**
 * How a slider's positions stand for values, and what its number box takes.
 * @typedef {object} Scale
 * @property {{ min: number, max: number, step: number }} range
 * @property {(position: number) => number | null} toValue
 * @property {(value: number) => number} toPosition
 * @property {(value: number) => boolean} takes
 * @property {string} wanted What `takes` asks for, in words.
 */

/** @param {Choice | DataChoice} setting @param {Board} board @returns {Control} */
function choice(setting, board) {
  const select = menu(setting.options, { "aria-label": setting.label });
  select.addEventListener("change", () => board.set({ [setting.name]: select.value }));
  return {
    node: element(
      "label",
      { class: "control choice", title: setting.help },
      element("span", {}, setting.label),
      select,
    ),
    show: () => (select.value = String(board.state.values[setting.name])),
  };
}

/** @param {Switch} setting @param {Board} board @returns {Control} */
function toggle(setting, board) {
  const box = element("input", { type: "checkbox", role: "switch" });
  box.addEventListener("change", () => board.set({ [setting.name]: box.checked }));
  return {
    node: element("label", { class: "control switch", title: setting.help }, box, setting.label),
    show: () => (box.checked = Boolean(board.state.values[setting.name])),
  };
}

/**
 * A slider and a number box that show one value.
 * @param {string} name @param {string} label @param {Scale} scale @param {Board} board
 */
function sliderAndBox(name, label, scale, board) {
  const slider = element("input", { type: "range", "aria-label": label, ...scale.range });
  const box = element("input", {
    type: "text",
    inputmode: "decimal",
    "aria-label": `Value of ${label}`,
  });
  let isTyping = false;
  slider.addEventListener("input", () =>
    board.set({ [name]: scale.toValue(slider.valueAsNumber) }, { dragging: true }),
  );
  slider.addEventListener("change", () => board.release());
  box.addEventListener("input", () => (isTyping = true));
  box.addEventListener("blur", () => (isTyping = false));
  box.addEventListener("change", () => {
    isTyping = false;
    const [quoted, readings] = [
      `${label}: “${box.value}”`,
      readingsOf(box.value).filter(scale.takes),
    ];
    if (readings.length === 1) board.set({ [name]: readings[0] });
    else if (readings.length === 0) board.refuse(`${quoted} is not ${scale.wanted}.`);
    else
      board.refuse(
        `${quoted} could be ${readings.join(" or ")}, so nothing has changed. Type the one that you mean, without a comma.`,
      );
    show();
  });
  const show = () => {
    const value = board.number(name);
    if (value === null) return;
    // Several positions can round to one value: moving the thumb back would trap the arrow keys.
    if (scale.toValue(slider.valueAsNumber) !== value)
      slider.value = String(scale.toPosition(value));
    slider.setAttribute("aria-valuetext", brief(value));
    if (!isTyping) box.value = brief(value);
  };
  return { slider, box, show };
}

/** @param {NumberSetting} setting @returns {Scale} */
function numberScale({ low, high, step, whole }) {
  const box = {
    takes: (/** @type {number} */ value) =>
      value >= low && value <= high && (!whole || Number.isInteger(value)),
    wanted: `a ${whole ? "whole " : ""}number from ${low} to ${high}`,
  };
  if (step)
    return { range: { min: low, max: high, step }, toValue: Number, toPosition: Number, ...box };
  return {
    range: { min: 0, max: 100, step: 1 },
    toValue: (position) =>
      (whole ? Math.round : threeDigits)(low * (high / low) ** (position / 100)),
    toPosition: (value) => (100 * Math.log(value / low)) / Math.log(high / low),
    ...box,
  };
}

/** @param {NumberSetting} setting @param {Board} board @returns {Control} */
function number(setting, board) {
  const { slider, box, show } = sliderAndBox(
    setting.name,
    setting.label,
    numberScale(setting),
    board,
  );
  const label = element("span", {}, setting.label);
  return {
    node: element("div", { class: "control number", title: setting.help }, label, slider, box),
    show,
  };
}

/** @param {Scaled} setting @param {Board} board @returns {Control} */
function scaled(setting, board) {
  const { name, symbol, whole } = setting;
  const automatic = () => board.frame?.automatic[name] ?? NaN;
  /** @param {number} value */
  const round = (value) => (whole ? Math.max(1, Math.round(value)) : threeDigits(value));
  /** @type {Scale} */
  const scale = {
    range: { min: setting.low, max: setting.high, step: 0.02 },
    toValue: (position) => round(automatic() * 10 ** position) || null,
    toPosition: (value) => Math.max(Math.log10(value / automatic()), setting.low),
    takes: (value) =>
      (value > 0 || (setting.or_zero && value === 0)) && (!whole || Number.isInteger(value)),
    wanted: whole ? "a positive whole number" : "a positive number",
  };
  const { slider, box, show } = sliderAndBox(
    name,
    `${symbol} ${setting.label}`.trim(),
    scale,
    board,
  );
  const about = `Reset ${symbol || setting.label} to its default`;
  const reset = button("↺", () => board.set({ [name]: null }), {
    class: "reset",
    title: about,
    "aria-label": about,
  });
  const label = element("span", {}, element("b", {}, symbol), setting.label);
  const help = element("small", {}, setting.help);
  return {
    node: element(
      "div",
      { class: "control scaled", title: setting.help },
      label,
      box,
      reset,
      slider,
      help,
    ),
    show() {
      show();
      slider.disabled = Number.isNaN(automatic());
      reset.disabled = !board.state.isSet(name);
    },
  };
}

/** @param {Setting} setting @param {Board} board @returns {Control} */
export function control(setting, board) {
  switch (setting.kind) {
    case "Choice":
    case "DataChoice":
      return choice(setting, board);
    case "Switch":
      return toggle(setting, board);
    case "Number":
      return number(setting, board);
    case "Scaled":
      return scaled(setting, board);
    case "Edits":
    case "Pin":
      throw new TypeError(`The setting ${setting.name} has no control.`);
    default:
      return unknownKind(setting);
  }
}
