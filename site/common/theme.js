// Light or dark: the system's, until the reader picks one, which the browser then keeps.
import { iconButton, t } from "./dom.js";

const THEME_KEY = "sandgauge-theme";

/** A browser may refuse storage to a file, and the theme then lasts until a reload. @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function themeButton() {
  const { dataset } = document.documentElement;
  withStorage(() => (dataset.theme = localStorage.getItem(THEME_KEY) ?? ""));
  return iconButton("theme", t("site.theme"), () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = dataset.theme = isDark ? "light" : "dark";
    withStorage(() => localStorage.setItem(THEME_KEY, theme));
  });
}
