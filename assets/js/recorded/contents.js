// The script of a recorded course's first page.
import { isDone } from "../course/progress.js";
import { element } from "../dom.js";
import { startThemeButton } from "./theme_button.js";

startThemeButton();
for (const row of document.querySelectorAll("[data-lesson]")) {
  if (isDone(row.getAttribute("data-lesson") ?? ""))
    row.querySelector("a")?.append(element("i", { title: "Answered" }, " ✓"));
}
