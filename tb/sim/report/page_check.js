// Appended to a report by report_test.c. It uses the page, and leaves its findings in the title.
const findings = [];
const note = (name, value) => findings.push(`${name}=${value}`);
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

const drawing = document.querySelector(".contexts");
const visible = () => [...drawing.querySelectorAll("figure")].filter((figure) => figure.offsetHeight > 0);
const caption = () => visible().map((figure) => figure.firstChild.textContent).join();

drawing.scrollIntoView();
note("first", caption());
note("cell", visible()[0].querySelector(".accesses").lastChild.textContent);
press("ArrowLeft");
note("left", caption());
press("ArrowRight");
note("right", caption());

note("fetched", performance.getEntriesByType("resource").length);
note("injected", document.querySelectorAll("img, em").length);
document.body.style.width = "360px";
note("narrow", document.body.scrollWidth);
document.title = findings.join("; ") + ";";
