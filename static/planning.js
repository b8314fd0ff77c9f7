const plan = document.querySelector("#study-plan");

function showMethod() {
  const method = plan.elements.method.value;
  plan.elements.runs.closest(".field").hidden = !["latin", "sobol"].includes(method);
  plan.elements.levels.closest(".field").hidden = method !== "factorial";
  for (const hint of plan.querySelectorAll("[data-method]")) hint.hidden = hint.dataset.method !== method;
}

function addRange() {
  const rows = plan.querySelector("tbody");
  const row = rows.appendChild(rows.lastElementChild.cloneNode(true));
  for (const input of row.querySelectorAll("input")) input.value = input.placeholder = "";
  row.querySelector("input").focus();
}

if (plan) {
  showMethod();
  plan.elements.method.addEventListener("change", showMethod);
  plan.querySelector("#add-range").addEventListener("click", addRange);
}
