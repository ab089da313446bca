// Saves Play, or a slider's sweep, as a GIF or a video.
/** @import { Board } from "../board.js" */
import { nameOf } from "../controls/setting_words.js";
import { isSlider } from "../controls/sliders.js";
import { button, element, menu, save } from "../dom.js";
import { film, playScript, sweepScript } from "./film.js";
import { partMenu } from "./stage_copy.js";
import { fileStem, megabytes, Task } from "./task.js";

const PLAY = "";
const WIDTHS = { 960: "960 pixels", 1280: "1280 pixels", 1920: "1920 pixels" };
const ABOUT = "A film of a few seconds, for a slide. A GIF plays by itself and repeats.";
const WITH_VIDEO = "A video has more colours, and can be paused.";
const WITHOUT_VIDEO =
  "To save an MP4 video too, run “pip install av” in the app’s Python environment, and " +
  "reload this page.";

/** @param {Board} board */
export function filmForm(board) {
  const sliders = board.layout.controlsInUse.filter(isSlider);
  const subjects = Object.fromEntries(
    sliders.map((setting) => [setting.name, `${nameOf(setting)}, from end to end`]),
  );
  const subject = menu(
    { ...(board.tools.areInView && { [PLAY]: "the mass, from source to target" }), ...subjects },
    {},
  );
  if (!subject.length)
    return element(
      "p",
      { class: "kmeot-form" },
      "Nothing here moves: this view has no slider and no Play.",
    );
  const part = partMenu(board);
  const width = Object.assign(menu(WIDTHS, {}), { value: "1280" });

  /** @param {string} kind */
  const saving = (kind) => () =>
    task.run(async (signal) => {
      const setting = sliders.find(({ name }) => name === subject.value);
      const script = setting ? sweepScript(setting, board) : playScript(board);
      const format = { kind, width: Number(width.value), part: part.value };
      const file = await film(board, script, format, task.report.bind(task), signal);
      save(`${fileStem(board)}-${setting?.name ?? "play"}.${kind}`, file);
      return `Saved, at ${megabytes(file.size)}.`;
    });
  const { canMakeVideo } = board.page;
  /** @type {Task} */
  const task = new Task([
    button("Save as GIF", saving("gif")),
    ...(canMakeVideo ? [button("Save as video (MP4)", saving("mp4"))] : []),
  ]);
  const choices = [
    element("label", {}, "What moves", subject),
    element("label", {}, "Show", part),
    element("label", {}, "Width", width),
  ];
  return element(
    "div",
    { class: "kmeot-form" },
    element("p", {}, `${ABOUT} ${canMakeVideo ? WITH_VIDEO : WITHOUT_VIDEO}`),
    element("div", { class: "choices" }, ...choices),
    task.node,
  );
}
