// The questions that this tab has answered rightly.
import { element } from "../dom.js";
import { permittedStorage } from "../state/document.js";

const KEY = "kmeot-course";

/** For each lesson, whether each of its questions is answered. @type {Record<string, boolean[]>} */
const answered = JSON.parse(permittedStorage()?.getItem(KEY) ?? "{}");

/** @param {string} lesson */
export const answersTo = (lesson) => (Object.hasOwn(answered, lesson) ? answered[lesson] : []);

/** @param {string} lesson */
const isDone = (lesson) => answersTo(lesson).length > 0 && answersTo(lesson).every(Boolean);

/** A lesson's tick in a list, which is empty until all its questions are answered. @param {string} lesson */
export const tickFor = (lesson) =>
  isDone(lesson) ? element("i", { title: "Answered" }, " ✓") : "";

/** @param {string} lesson @param {boolean[]} answers */
export function record(lesson, answers) {
  answered[lesson] = answers;
  permittedStorage()?.setItem(KEY, JSON.stringify(answered));
}
