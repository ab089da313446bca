// The items of kmeot_ui/drawing/items.py with which a student works by hand.
/** @import { Action, Matrix, Square, Stepper, Steppers } from "../wire" */
import { element } from "../dom.js";

/** Its panel listens for the click. @param {Action} action */
function stepButton({ text, step, about }) {
  const attributes = { "data-step": step, "aria-disabled": String(!step), title: about };
  return element("button", { type: "button", "aria-label": about || text, ...attributes }, text);
}

/** @param {Square} square @param {boolean} isHeading */
function cell({ text, look, note, action }, isHeading) {
  const content = action ? stepButton(action) : element("span", {}, text);
  return element(isHeading ? "th" : "td", { class: look }, content, element("small", {}, note));
}

/** @param {Matrix} item */
export function matrix({ rows }) {
  const lines = rows.map((squares, row) =>
    element("tr", {}, ...squares.map((square, column) => cell(square, !row || !column))),
  );
  return element("table", { class: "matrix", style: `--rows: ${rows.length}` }, ...lines);
}

/** Its panel listens for the change. @param {Action} action */
const numberBox = ({ text, step, about }) =>
  element("input", {
    type: "text",
    value: text,
    "data-typed": step,
    "aria-label": about,
    autocomplete: "off",
  });

/** The step for what was typed into such a box, or null. @param {HTMLInputElement} box */
export function typedStep(box) {
  const text = box.value.trim().replace("−", "-").replace(/^\+/, "");
  return /^-?\d{1,4}$/.test(text) ? `${box.dataset.typed}_${Number(text)}` : null;
}

/** @param {Stepper} item */
const stepper = ({ name, colour, value, less, more, typed }) =>
  element(
    "div",
    { class: "stepper" },
    element("b", { style: `background: var(--${colour})` }, name),
    stepButton(less),
    typed ? numberBox(typed) : element("output", {}, value),
    stepButton(more),
  );

/** @param {Steppers} item */
export function steppers({ groups, actions }) {
  const lists = groups.map((group) => element("div", {}, ...group.map(stepper)));
  const buttons = element("div", { class: "steps" }, ...actions.map(stepButton));
  return element("div", { class: "steppers" }, ...lists, buttons);
}
