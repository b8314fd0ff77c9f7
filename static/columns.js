// Marks what is about to change, and shows the runs' numbers in the unit that is typed.
const form = document.querySelector("#columns");

function mark() {
  for (const cell of form.querySelectorAll("td:has([type=hidden])")) {
    const [field, shown] = cell.children;
    cell.classList.toggle("changed", field.value.trim() !== shown.value);
  }
  for (const unit of form.querySelectorAll("[data-unit]")) {
    unit.textContent = unit.closest("tr").querySelector("[name$=-unit]").value.replace(/^-$/, "");
  }
}

if (form) {
  form.addEventListener("input", mark);
  mark();
}
