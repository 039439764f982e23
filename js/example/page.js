const [form, select, button, rows, status] = ["form", "select", "button", "tbody", "[role=status]"].map((selector) =>
  document.querySelector(selector),
);
const worker = new Worker("worker.js", { type: "module" });

function run() {
  button.disabled = true;
  status.textContent = "Running.";
  worker.postMessage(select.value);
}

function row([step, ...cells]) {
  const line = document.createElement("tr");
  line.append(Object.assign(document.createElement("th"), { textContent: step }));
  for (const cell of cells) line.insertCell().textContent = cell;
  return line;
}

worker.onmessage = ({ data: { sets, set, steps, agree } }) => {
  if (sets) {
    select.append(...sets.map((name) => new Option(name)));
    select.value = "FrodoKEM-976-AES";
    run();
    return;
  }
  rows.replaceChildren(...steps.map(row));
  status.textContent = `${set}: the two secrets ${agree ? "agree" : "differ"}.`;
  button.disabled = false;
};
worker.onerror = (error) => {
  status.textContent = `Failed: ${error.message ?? "the worker did not load"}`;
};
form.onsubmit = (event) => {
  event.preventDefault();
  run();
};
