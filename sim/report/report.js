// Shows one of a loop's contexts at a time, beginning with the kernel's first. Without scripts, the
// page shows them all.
const drawings = [...document.querySelectorAll(".contexts")];

function step(drawing, by) {
  const figures = [...drawing.querySelectorAll("figure")];
  const shown = figures.findIndex((figure) => !figure.hidden);
  show(drawing, figures.at((shown + by) % figures.length));
}

function show(drawing, shown) {
  for (const figure of drawing.querySelectorAll("figure")) figure.hidden = figure !== shown;
  const lines = [...shown.querySelectorAll("[data-line]")].map((cell) => cell.dataset.line);
  for (const line of drawing.closest("section").querySelectorAll(".source [data-line]")) {
    line.classList.toggle("active", lines.includes(line.dataset.line));
  }
}

function isInSight(drawing) {
  const box = drawing.getBoundingClientRect();
  return box.bottom > innerHeight / 3 && box.top < innerHeight;
}

for (const drawing of drawings) {
  show(drawing, drawing.querySelector("figure.repeats") ?? drawing.querySelector("figure"));
  for (const button of drawing.querySelectorAll("button")) {
    button.onclick = () => step(drawing, Number(button.dataset.step));
  }
}

document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const visible = drawings.filter(isInSight);
  const drawing = visible.find((one) => one.contains(document.activeElement)) ?? visible[0];
  if (!by || !drawing || event.altKey || event.metaKey) return;
  event.preventDefault();
  step(drawing, by);
};
