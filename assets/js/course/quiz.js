// The questions that end a lesson, each checked and explained.
/** @import { Question, QuizData } from "../wire" */
import { readingsOf } from "../controls/numerals.js";
import { button, element, fromHtml } from "../dom.js";
import { answersTo, record } from "./progress.js";
import { aim, CONTENTS, lessonLink } from "./travel.js";

const ROUNDING = 1e-9;

/** Returns null if the text is not a number. @param {Question} question @param {string} typed */
function isRightNumber({ answer, within }, typed) {
  const readings = readingsOf(typed.replace("−", "-").replace(/[%°]\s*$/, ""));
  if (!readings.length) return null;
  return readings.some((number) => Math.abs(number - Number(answer)) <= within + ROUNDING);
}

class Asking {
  /** @param {Question} question @param {() => void} onright */
  constructor(question, onright) {
    this.question = question;
    this.onright = onright;
    this.verdict = element("p", { class: "verdict", role: "status" });
    this.choices = question.choices.map((choice) =>
      fromHtml("button", choice, { type: "button", onclick: () => this.#choose(choice) }),
    );
    this.box = element("input", {
      type: "text",
      inputmode: "decimal",
      "aria-label": "Your answer",
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#judge(isRightNumber(question, this.box.value));
    };
    const typing = element("form", { onsubmit }, this.box, element("button", {}, "Check"));
    const answers = this.choices.length ? element("div", {}, ...this.choices) : typing;
    const ask = fromHtml("legend", question.ask);
    this.node = element("fieldset", { class: "question" }, ask, answers, this.verdict);
  }

  /** @param {string} choice */
  #choose(choice) {
    this.#mark(choice);
    this.#judge(choice === this.question.answer);
  }

  /** @param {string} choice */
  #mark(choice) {
    const chosen = this.question.choices.indexOf(choice);
    this.choices.forEach((each, index) => (each.ariaPressed = String(index === chosen)));
  }

  /** @param {boolean | null} isRight */
  #judge(isRight) {
    const { hint, why } = this.question;
    const giveUp = button("Show the answer", () => {
      this.reveal(`The answer is: ${this.question.answer}.`);
      (this.choices.find((each) => each.ariaPressed === "true") ?? this.box).focus();
    });
    if (isRight === null) this.#say("", "Type a number.", "");
    else if (isRight) this.#say("right", "Right.", why);
    else this.#say("wrong", "Not quite.", `${hint} `, giveUp);
    if (isRight) this.onright();
    this.verdict.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} lead */
  reveal(lead) {
    this.box.value = String(this.question.answer);
    this.#mark(String(this.question.answer));
    this.#say("right", lead, this.question.why);
  }

  /** @param {string} state @param {string} lead HTML, like the `words`. @param {string} words @param {Node[]} more */
  #say(state, lead, words, ...more) {
    this.node.dataset.state = state;
    this.verdict.replaceChildren(fromHtml("b", lead), " ", fromHtml("span", words), ...more);
  }
}

/** @param {{ data: QuizData, parentElement: HTMLElement }} component */
export function mount({ data: { lesson, questions, next, ends }, parentElement }) {
  const answers = questions.map((_, index) => answersTo(lesson)[index] ?? false);
  const nodes = questions.map((question, index) => {
    const asking = new Asking(question, () => {
      answers[index] = true;
      record(lesson, answers);
    });
    if (answers[index]) asking.reveal("Right.");
    return asking.node;
  });
  const contents = aim(lessonLink("Contents"), CONTENTS);
  const onwards = [
    ends && element("p", {}, `That ends the part “${ends}”. `, contents),
    next ? aim(lessonLink(`Next: ${next[1]} →`), next[0]) : "",
  ];
  parentElement.replaceChildren(element("div", { class: "course quiz" }, ...nodes, ...onwards));
}
