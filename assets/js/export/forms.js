// Fills those tabs of Streamlit's export dialog that work on what the board has on screen.
import { newestBoard } from "../live.js";
import { figureForm } from "./figure_form.js";
import { filmForm } from "./film_form.js";
import { pageForm } from "./page_form.js";

const FORMS = { page: pageForm, figure: figureForm, film: filmForm };

/** @param {{ data: { form: keyof FORMS }, parentElement: HTMLElement }} component */
export function mount({ data, parentElement }) {
  if (!newestBoard || parentElement.querySelector(".kmeot-form")) return;
  const form = FORMS[data.form](newestBoard);
  form.style.colorScheme = newestBoard.theme.name; // The dialog lies outside the board.
  parentElement.replaceChildren(form);
}
