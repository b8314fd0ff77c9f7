// What every page does: a form is sent once and shows that it is on its way, `data-confirm` asks first, and menus close.

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (!button?.form || button.type !== "submit") return;
    const question = button.dataset.confirm;
    if (event.detail > 1 || (question && !confirm(question))) event.preventDefault();
  },
  { capture: true },
);

// On the window, so that a page's own handlers have had their say. A download leaves the page as it is.
const page = document.documentElement.classList;
addEventListener("submit", (event) => {
  const method = event.submitter?.getAttribute("formmethod") ?? event.target.getAttribute("method");
  if (event.defaultPrevented || method !== "post" || event.submitter?.hasAttribute("data-download")) return;
  if (page.contains("sending")) event.preventDefault();
  page.add("sending");
});
addEventListener("pageshow", () => page.remove("sending"));
window.navigation?.addEventListener("navigateerror", () => page.remove("sending"));

const menu = document.querySelector(".menu");
if (menu) {
  document.addEventListener("click", ({ target }) => (menu.open &&= menu.contains(target)));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  });
}

// A field's own unit gives way to one that is typed, or it would read “0.1 in mm”.
function showUnits() {
  for (const unit of document.querySelectorAll(".entry input ~ span")) {
    unit.hidden = /\d\s*[a-zµ°%]/i.test(unit.parentElement.querySelector("input").value.replace(/e[+-]?\d/i, ""));
  }
}
for (const name of ["input", "assessed"]) document.addEventListener(name, showUnits);
showUnits();
