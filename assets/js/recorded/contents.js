// The script of a recorded course's first page.
import { illustrate } from "../course/contents.js";
import { Pack } from "./pack.js";
import { startThemeButton } from "./theme_button.js";

startThemeButton();
const root = /** @type {HTMLElement} */ (document.querySelector(".contents"));
Pack.read().then((pack) => illustrate(root, pack.piece(0)));
