import { byId } from "../ui/dom.ts";
import { recall, remember } from "../ui/memory.ts";

/** Follows the system until the visitor chooses. */
export function setUpTheme(): void {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  let choice = recall("theme");
  const isDark = () => (choice ? choice === "dark" : system.matches);
  const apply = () => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    button.ariaPressed = String(isDark());
  };
  button.onclick = () => {
    choice = isDark() ? "light" : "dark";
    remember("theme", choice);
    apply();
  };
  system.onchange = apply;
  apply();
}
