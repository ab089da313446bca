// ?theme=dark or ?theme=light holds for the tab, from page to page.
/** @import { Address } from "./address.js" */
import { parameter } from "./address.js";

/**
 * Puts the chosen theme in the address.
 * Streamlit takes a theme from an address only through `embed_options`, and only as it starts.
 * @param {Address} address @param {string} showing The theme that Streamlit has now.
 */
export function mustReloadForTheme(address, showing) {
  const [{ contents }, asked] = [address.document, parameter("theme")?.toLowerCase()];
  if (asked === "light" || asked === "dark") contents.theme = asked;
  if (!contents.theme) return false;
  const hasTried = parameter("embed_options") === `${contents.theme}_theme`;
  keepChosenTheme(address, contents.theme);
  return showing !== contents.theme && !hasTried;
}

/**
 * Once a theme is chosen, the address follows the one that is showing.
 * @param {Address} address @param {string} showing
 */
export function keepChosenTheme(address, showing) {
  if (!address.document.contents.theme) return;
  address.document.contents.theme = showing;
  address.setParameters({ theme: showing, embed_options: `${showing}_theme` });
}
