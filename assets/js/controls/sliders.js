// Sliders, each with a number box and named ends.
/** @import { Board } from "../board.js" */
/** @import { Recording } from "../recorded/recording.js" */
/** @import { NumberSetting, Scaled, Setting } from "../wire" */
/** @import { Control } from "./controls.js" */
/** @import { Guide } from "./guide.js" */
import { button, element, setHidden } from "../dom.js";
import { nameOf } from "./setting_words.js";
import { brief, readingsOf, threeDigits } from "./numerals.js";

const LINGER_MS = 1200;
const PLAY_MS = 4000;

/** @param {Setting} setting @returns {setting is NumberSetting | Scaled} */
export const isSlider = (setting) => setting.kind === "Number" || setting.kind === "Scaled";

/** Which slider the visitor is moving, or has only just let go of. */
export class Moving {
  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    this.name = "";
    this.timer = 0;
  }

  /** @param {string} name */
  start(name) {
    clearTimeout(this.timer);
    if (name === this.name) return;
    this.name = name;
    this.onchange();
  }

  end() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.start(""), LINGER_MS);
  }
}

/**
 * How a slider's positions stand for values, and what its number box takes.
 * @typedef {object} Scale
 * @property {{ min: number, max: number, step: number }} range
 * @property {(position: number) => number | null} toValue
 * @property {(value: number) => number} toPosition
 * @property {(value: number) => boolean} takes
 * @property {string} wanted What `takes` asks for, in words.
 */

/**
 * In a recording each position is a stop. Other data can have other stops.
 * @param {string} name @param {Scale} scale @param {Recording} recording @returns {Scale}
 */
function inStops(name, scale, recording) {
  return {
    ...scale,
    get range() {
      return { min: 0, max: recording.numbers(name).length - 1, step: 1 };
    },
    toValue: (position) => recording.numbers(name)[position],
    toPosition: (value) => recording.nearestPlace(name, value),
  };
}

/**
 * A slider and a number box that show one value.
 * @param {string} name @param {string} label @param {Scale} whole @param {Board} board
 */
function sliderAndBox(name, label, whole, board) {
  const scale = board.recording ? inStops(name, whole, board.recording) : whole;
  const slider = element("input", { type: "range", "aria-label": label, ...scale.range });
  const box = element("input", {
    type: "text",
    inputmode: "decimal",
    "aria-label": `Value of ${label}`,
  });
  let isTyping = false;
  const apply = () =>
    board.set({ [name]: scale.toValue(slider.valueAsNumber) }, { dragging: true });
  slider.addEventListener("input", () => {
    board.moving.start(name);
    apply();
  });
  slider.addEventListener("change", () => board.release());
  slider.addEventListener("pointerdown", () => board.moving.start(name));
  for (const ending of ["change", "pointerup", "pointercancel"])
    slider.addEventListener(ending, () => board.moving.end());
  box.addEventListener("input", () => (isTyping = true));
  box.addEventListener("blur", () => (isTyping = false));
  box.addEventListener("change", () => {
    isTyping = false;
    const [quoted, readings] = [
      `${label}: “${box.value}”`,
      readingsOf(box.value).filter(scale.takes),
    ];
    if (readings.length === 1) take(readings[0]);
    else if (readings.length === 0) board.refuse(`${quoted} is not ${scale.wanted}.`);
    else
      board.refuse(
        `${quoted} could be ${readings.join(" or ")}, so nothing has changed. Type the one that you mean, without a comma.`,
      );
    show();
  });
  /** @param {number} typed */
  const take = (typed) => {
    board.set({ [name]: typed });
    const stops = board.recording?.numbers(name);
    if (!stops || stops.includes(typed)) return;
    const beside = [stops.findLast((stop) => stop < typed), stops.find((stop) => stop > typed)];
    const found = beside.filter((stop) => stop !== undefined);
    const choice =
      found.length > 1
        ? `the recorded values around it are ${found.join(" and ")}`
        : "it lies past the last recorded value";
    board.messages.notify([
      `${label}: you see ${board.number(name)}, not ${typed}, because ${choice}.`,
    ]);
  };
  const show = () => {
    const value = board.number(name);
    if (value === null) return;
    if (board.recording) slider.max = String(scale.range.max);
    // Several positions can round to one value: moving the thumb back would trap the arrow keys.
    if (scale.toValue(slider.valueAsNumber) !== value)
      slider.value = String(scale.toPosition(value));
    slider.setAttribute("aria-valuetext", brief(value));
    if (!isTyping) box.value = brief(value);
  };
  return { slider, box, show, apply };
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

/** @param {[string, string] | null} names */
const poles = (names) =>
  names
    ? element("div", { class: "poles" }, ...names.map((name) => element("span", {}, name)))
    : "";

/** Its parts are in one box, which `SteadySizes` can hold. @param {string} help @param {(Node | string)[]} parts */
const sliderControl = (help, ...parts) =>
  element("div", { class: "control slider", "data-help": help }, element("div", {}, ...parts));

/**
 * Runs a slider once to its end, or from its start if it is there already.
 * @param {HTMLInputElement} slider @param {() => void} apply Takes up the slider's position.
 */
function playButton(slider, apply) {
  let animation = 0;
  const pause = () => {
    cancelAnimationFrame(animation);
    [animation, node.textContent] = [0, "▶ Play"];
  };
  const play = () => {
    const [min, max, now] = [slider.min, slider.max, slider.value].map(Number);
    const start = performance.now();
    const tick = () => {
      if (!node.isConnected || node.closest("[hidden]")) return pause();
      const wanted =
        (now < max ? now : min) + ((max - min) * (performance.now() - start)) / PLAY_MS;
      const before = slider.value;
      slider.value = String(wanted);
      if (slider.value !== before) apply();
      animation = requestAnimationFrame(tick);
      if (wanted >= max) pause();
    };
    node.textContent = "❚❚ Pause";
    tick();
  };
  const node = button("▶ Play", () => (animation ? pause() : play()), { class: "play" });
  slider.addEventListener("input", pause);
  return node;
}

/** @param {NumberSetting} setting @param {Board} board @returns {Control} */
export function number(setting, board) {
  const { name, label, help } = setting;
  const { slider, box, show, apply } = sliderAndBox(name, label, numberScale(setting), board);
  const play = setting.plays ? playButton(slider, apply) : "";
  const top = element(
    "div",
    { class: "top" },
    element("span", { class: "name" }, label),
    play,
    box,
  );
  return { node: sliderControl(help, top, slider, poles(setting.poles)), show };
}

/** @param {Scaled} setting @param {Board} board @returns {Scale} */
function scaleAroundDefault(setting, board) {
  const { name, whole } = setting;
  const automatic = () => board.frame?.automatic[name] ?? NaN;
  /** @param {number} value */
  const round = (value) => (whole ? Math.max(1, Math.round(value)) : threeDigits(value));
  return {
    range: { min: setting.low, max: setting.high, step: 0.02 },
    toValue: (position) => round(automatic() * 10 ** position) || null,
    toPosition: (value) => Math.max(Math.log10(value / automatic()), setting.low),
    takes: (value) =>
      (value > 0 || (setting.or_zero && value === 0)) && (!whole || Number.isInteger(value)),
    wanted: whole ? "a positive whole number" : "a positive number",
  };
}

/**
 * Up to `count` values from end to end of a slider, short of any that are too slow to drag through.
 * @param {NumberSetting | Scaled} setting @param {number} count @param {Board} board
 */
export function valuesAlong(setting, count, board) {
  const isScaled = setting.kind === "Scaled";
  const scale = isScaled ? scaleAroundDefault(setting, board) : numberScale(setting);
  const { min, max, step } = scale.range;
  const last = !isScaled && setting.live_up_to ? scale.toPosition(setting.live_up_to) : max;
  const positions = Array.from({ length: count }, (_, i) => min + ((last - min) * i) / (count - 1));
  const onSteps = positions.map((each) => Number((step * Math.round(each / step)).toPrecision(12)));
  return [...new Set(onSteps.map(scale.toValue))];
}

/** @param {Scaled} setting @param {Guide | null} guide @param {Board} board @returns {Control} */
export function scaled(setting, guide, board) {
  const { name, symbol } = setting;
  const scale = scaleAroundDefault(setting, board);
  const { slider, box, show } = sliderAndBox(name, nameOf(setting), scale, board);
  const about = `Reset ${symbol || setting.label} to its default`;
  const toDefault = () => {
    slider.focus(); // The button is about to go.
    board.set({ [name]: null });
  };
  const reset = button("↺", toDefault, {
    class: "reset",
    title: about,
    "aria-label": about,
  });
  const words = element("span", {}, setting.label);
  const label = element("span", { class: "name" }, symbol && element("b", {}, symbol), words);
  return {
    node: sliderControl(
      setting.help,
      element("div", { class: "top" }, label, reset, box),
      guide?.node ?? "",
      slider,
      poles(setting.poles),
    ),
    show() {
      show();
      slider.disabled = board.frame?.automatic[name] === undefined;
      setHidden(reset, !board.state.isSet(name));
      guide?.mark(board.number(name));
    },
  };
}
