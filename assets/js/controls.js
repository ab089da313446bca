// One control for each kind of setting in kmeot_ui/settings.py. Each has a `node` and a `show()`.
import { button, element } from "./dom.js";

const threeDigits = (value) => Number(value.toPrecision(3));
const brief = (value) => (value >= 1e6 || (value && value < 1e-4) ? value.toExponential() : String(value));

function choice(setting, board) {
  const options = Object.entries(setting.options).map(([value, text]) => element("option", { value }, text));
  const onchange = () => {
    board.set({ [setting.name]: select.value });
  };
  const select = element("select", { "aria-label": setting.label, onchange }, ...options);
  return {
    node: element("label", { class: "control choice", title: setting.help }, element("span", {}, setting.label), select),
    show: () => (select.value = board.values[setting.name]),
  };
}

function toggle(setting, board) {
  const onchange = () => board.set({ [setting.name]: box.checked });
  const box = element("input", { type: "checkbox", role: "switch", onchange });
  return {
    node: element("label", { class: "control switch", title: setting.help }, box, setting.label),
    show: () => (box.checked = board.values[setting.name]),
  };
}

/** A slider and a number box that show one value. `scale` maps between it and the slider. */
function sliderAndBox(setting, board, label, scale) {
  const { name } = setting;
  const slider = element("input", { type: "range", "aria-label": label, ...scale.range });
  const box = element("input", { type: "text", inputmode: "decimal", "aria-label": `Value of ${label}` });
  let typing = false;
  slider.addEventListener("input", () => board.set({ [name]: scale.toValue(slider.valueAsNumber) }, true));
  slider.addEventListener("change", () => board.release());
  box.addEventListener("input", () => (typing = true));
  box.addEventListener("blur", () => (typing = false));
  box.addEventListener("change", () => {
    typing = false;
    const typed = Number(box.value.trim().replace(",", ".") || NaN);
    const wanted = scale.refuses(typed);
    if (wanted) board.refuse(`${label}: “${box.value}” is not ${wanted}.`);
    else board.set({ [name]: typed });
    show();
  });
  const show = () => {
    const value = board.resolved(name);
    if (value == null) return;
    // Several positions can round to one value: moving the thumb back would trap the arrow keys.
    if (scale.toValue(slider.valueAsNumber) !== value) slider.value = scale.toPosition(value);
    slider.setAttribute("aria-valuetext", brief(value));
    if (!typing) box.value = brief(value);
  };
  return { slider, box, show };
}

function number(setting, board) {
  const { low, high, step, whole } = setting;
  const logarithmic = {
    range: { min: 0, max: 100, step: 1 },
    toValue: (position) => (whole ? Math.round : threeDigits)(low * (high / low) ** (position / 100)),
    toPosition: (value) => (100 * Math.log(value / low)) / Math.log(high / low),
  };
  const linear = { range: { min: low, max: high, step }, toValue: Number, toPosition: Number };
  const refuses = (value) =>
    !(value >= low && value <= high && !(whole && value % 1)) && `a ${whole ? "whole " : ""}number from ${low} to ${high}`;
  const { slider, box, show } = sliderAndBox(setting, board, setting.label, { ...(step ? linear : logarithmic), refuses });
  const label = element("span", {}, setting.label);
  return { node: element("div", { class: "control number", title: setting.help }, label, slider, box), show };
}

function scaled(setting, board) {
  const { name, symbol } = setting;
  const automatic = () => board.automatic[name] ?? NaN;
  const round = setting.whole ? (value) => Math.max(1, Math.round(value)) : threeDigits;
  const { slider, box, show } = sliderAndBox(setting, board, `${symbol} ${setting.label}`.trim(), {
    range: { min: setting.low, max: setting.high, step: 0.02 },
    toValue: (position) => round(automatic() * 10 ** position) || null,
    toPosition: (value) => Math.max(Math.log10(value / automatic()), setting.low),
    refuses: (value) => !(value < Infinity && (value > 0 || (setting.or_zero && value === 0))) && "a positive number",
  });
  const about = `Reset ${symbol || setting.label} to its default`;
  const reset = button("↺", () => board.set({ [name]: null }), { class: "reset", title: about, "aria-label": about });
  const label = element("span", {}, element("b", {}, symbol), setting.label);
  const help = element("small", {}, setting.help);
  return {
    node: element("div", { class: "control scaled", title: setting.help }, label, box, reset, slider, help),
    show() {
      show();
      slider.disabled = Number.isNaN(automatic());
      reset.disabled = board.values[name] === null;
    },
  };
}

const KINDS = { Choice: choice, Switch: toggle, Number: number, Scaled: scaled };

export const control = (setting, board) => KINDS[setting.kind](setting, board);
