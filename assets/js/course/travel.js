// Going from lesson to lesson. The address alone says which one is open, so Back and reloads work.
import { element } from "../dom.js";

// These parameters name things in one lesson's figure, so they do not carry over to the next.
const OF_ONE_LESSON = ["controls", "focus"];

// This name stands for the page of contents, as in kmeot_ui/course/shelf.py.
export const CONTENTS = "contents";

// In a recorded course, each lesson is a file of its own.
const isRecorded = "recorded" in document.documentElement.dataset;

/** @param {string} lesson */
function addressOf(lesson) {
  const url = new URL(location.href);
  url.hash = "";
  const file = lesson === CONTENTS ? "../index" : encodeURIComponent(lesson);
  if (isRecorded) url.pathname = new URL(`./${file}.html`, url).pathname;
  else url.searchParams.set("lesson", lesson);
  for (const name of OF_ONE_LESSON) url.searchParams.delete(name);
  return url.href;
}

/** Streamlit runs the page again whenever the browser goes back or forward. @param {string} lesson */
export function goTo(lesson) {
  if (addressOf(lesson) === location.href) return;
  if (isRecorded) return location.assign(addressOf(lesson));
  history.pushState({}, "", addressOf(lesson));
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

/** @param {HTMLAnchorElement} link @param {string | undefined} lesson Undefined disables the link. */
export function aim(link, lesson) {
  link.href = lesson === undefined ? location.href : addressOf(lesson);
  link.dataset.lesson = lesson ?? "";
  link.ariaDisabled = String(lesson === undefined);
  return link;
}

/** The live app changes its lesson without loading again. @param {MouseEvent} event */
export function followInPlace(event) {
  const { lesson } = /** @type {HTMLElement} */ (event.currentTarget).dataset;
  if (isRecorded || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (lesson) goTo(lesson);
}

/** A true link, which can also be copied or opened in another tab. @param {string} text */
export const lessonLink = (text) => element("a", { onclick: followInPlace }, text);
