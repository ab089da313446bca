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

/** @param {Stepper} item */
const stepper = ({ name, colour, value, less, more }) =>
  element(
    "div",
    { class: "stepper" },
    element("b", { style: `background: var(--${colour})` }, name),
    stepButton(less),
    element("output", {}, value),
    stepButton(more),
  );

/** @param {Steppers} item */
export function steppers({ groups, actions }) {
  const lists = groups.map((group) => element("div", {}, ...group.map(stepper)));
  const buttons = element("div", { class: "steps" }, ...actions.map(stepButton));
  return element("div", { class: "steppers" }, ...lists, buttons);
}
