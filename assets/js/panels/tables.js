// The items of kmeot_ui/drawing/items.py that are tables with small pictures in them.
/** @import { Bar, Candidate, Comparison, Profile, Profiles } from "../wire" */
import { element, shape } from "../dom.js";

/** @param {Bar} bar */
export function bar({ pieces, mark }) {
  const parts = pieces.map(([colour, share]) =>
    element("i", { style: `width: ${100 * share}%; background: var(--${colour})` }),
  );
  if (mark !== null) parts.push(element("i", { class: "mark", style: `left: ${100 * mark}%` }));
  return element("div", { class: "bar" }, ...parts);
}

/** A click anywhere on the row applies its values. @param {Candidate} row */
function candidate({ title, setting, measures, values, is_current, warning }) {
  const canLoad = Object.keys(values).length > 0;
  const words = [element("b", {}, title), " ", element("span", {}, setting)];
  const name = element(canLoad ? "button" : "div", {}, ...words);
  const remark = element(
    "small",
    { class: warning ? "warning" : "" },
    warning || (is_current ? "in use" : ""),
  );
  const cells = measures.map(({ mean, spread, bar: length }) =>
    element(
      "td",
      {},
      element("div", {}, element("span", {}, element("b", {}, mean), ` ${spread}`), bar(length)),
    ),
  );
  return element(
    "tr",
    { class: is_current ? "current" : "", "data-values": canLoad ? JSON.stringify(values) : "" },
    element("th", { scope: "row" }, name, remark),
    ...cells,
  );
}

/** @param {Comparison} table */
export function comparison({ headings, rows }) {
  const heads = headings.map(([name, question]) =>
    element("th", { scope: "col" }, name, element("small", {}, question)),
  );
  const header = element("tr", {}, element("th", { scope: "col" }, "Method"), ...heads);
  return element("table", { class: "comparison" }, header, ...rows.map(candidate));
}

/** @param {number[]} heights */
const steps = (heights) =>
  `M0 1${heights.map((height, bin) => `V${(1 - height).toFixed(2)}H${bin + 1}`).join("")}V1`;

/** @param {Profile} row */
function profile({ name, ends, target, histograms, summaries }) {
  const cells = histograms.map((heights, index) => {
    const drawing = shape(
      "svg",
      { viewBox: `0 0 ${target.length} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
      shape("path", { class: "source", d: steps(heights) }),
      shape("path", { class: "target", d: steps(target) }),
    );
    const words = [ends[0], summaries[index + 1], ends[1]].map((text) => element("span", {}, text));
    return element("td", {}, drawing, element("div", {}, ...words));
  });
  const ofTarget = element("small", {}, `target: ${summaries[0]}`);
  return element("tr", {}, element("th", { scope: "row" }, name, ofTarget), ...cells);
}

/** @param {Profiles} table */
export function profiles({ headings, rows }) {
  const heads = ["Column", ...headings].map((text) => element("th", { scope: "col" }, text));
  return element("table", { class: "profiles" }, element("tr", {}, ...heads), ...rows.map(profile));
}
