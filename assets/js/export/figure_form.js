// Saves all that a board shows as one figure, in SVG or PNG.
/** @import { Board } from "../board.js" */
import { readingsOf } from "../controls/numerals.js";
import { button, element, menu, save } from "../dom.js";
import { aspectOf, finished, partMenu, pngFile, StageCopy, svgFile } from "./stage_copy.js";
import { fileStem, onceSeen, Task } from "./task.js";

const MM_AN_INCH = 25.4;
// `css` is a unit's length in CSS pixels, and `png` in the pixels of a PNG, at 300 an inch.
const UNITS = {
  px: { words: "pixels", css: 1, png: 1, least: 400, most: 6000, usual: 1920 },
  mm: {
    words: "mm",
    css: 96 / MM_AN_INCH,
    png: 300 / MM_AN_INCH,
    least: 60,
    most: 500,
    usual: 180,
  },
};
const ABOUT =
  "One figure of the pictures on screen, with a caption that gives the settings. A slide is " +
  "1920 pixels wide, and a paper's page about 180 mm. An SVG stays sharp at any size, and a PNG" +
  " opens in every program.";

/** @param {Board} board */
export function figureForm(board) {
  const box = element("input", {
    type: "text",
    inputmode: "decimal",
    value: UNITS.px.usual,
    "aria-label": "Width",
  });
  const units = menu({ px: UNITS.px.words, mm: UNITS.mm.words }, { "aria-label": "Unit" });
  const part = partMenu(board);
  const unit = () => UNITS[/** @type {keyof UNITS} */ (units.value)];
  const preview = element("img", { alt: "The figure as it will be saved", hidden: "" });

  /** @param {AbortSignal} signal */
  async function draw(signal) {
    const { least, most, words, css } = unit();
    const width = readingsOf(box.value).find((each) => each >= least && each <= most);
    if (!width) throw new Error(`Type a width from ${least} to ${most} ${words}.`);
    task.report("Finishing the solve");
    await finished(board, signal);
    const copy = new StageCopy(board, css * width, part.value);
    const svg = await copy.drawn().finally(() => copy.close());
    URL.revokeObjectURL(preview.src);
    Object.assign(preview, { src: URL.createObjectURL(svgFile(svg)), hidden: false });
    return { svg, width, height: width * aspectOf(svg) };
  }

  /** @param {AbortSignal} signal */
  async function saveSvg(signal) {
    const { svg, width, height } = await draw(signal);
    svg.setAttribute("width", `${width}${units.value}`);
    svg.setAttribute("height", `${height.toFixed(1)}${units.value}`);
    save(`${fileStem(board)}.svg`, svgFile(svg));
    return "Saved.";
  }

  /** @param {AbortSignal} signal */
  async function savePng(signal) {
    const { svg, width, height } = await draw(signal);
    const [across, down] = [width, height].map((length) => Math.round(unit().png * length));
    save(`${fileStem(board)}.png`, await pngFile(svg, across, down));
    return `Saved, at ${across} × ${down} pixels.`;
  }

  const task = new Task([
    button("Save as SVG", () => task.run(saveSvg)),
    button("Save as PNG", () => task.run(savePng)),
  ]);
  // A click on a button also fires the box's change event. As a task, this would hide that button.
  const showPreview = () =>
    draw(AbortSignal.timeout(600_000)).then(
      () => task.running || task.report(""),
      (error) => task.report(error.message),
    );
  for (const control of [part, box]) control.addEventListener("change", showPreview);
  units.addEventListener("change", () => {
    box.value = String(unit().usual);
    showPreview();
  });
  const choices = element(
    "div",
    { class: "choices" },
    element("label", {}, "Show", part),
    element("div", { class: "pair" }, element("label", {}, "Width", box), units),
    task.node,
  );
  const form = element("div", { class: "kmeot-form" }, element("p", {}, ABOUT), choices, preview);
  onceSeen(form, showPreview);
  return form;
}
