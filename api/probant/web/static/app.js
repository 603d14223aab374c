// What every page may use: busy buttons, parts that load later, and fields that submit their form.
"use strict";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (form.ariaBusy === "true") return event.preventDefault();
  form.ariaBusy = "true";
  (event.submitter ?? form.querySelector("button"))?.classList.add("busy");
});

// The back button restores a page as it was left, so with the choice that led away from it over its own figures.
window.addEventListener("pageshow", () => {
  setTimeout(() => document.querySelectorAll("[data-submit]").forEach((field) => field.form.reset()));
  for (const form of document.forms) form.ariaBusy = null;
  for (const button of document.querySelectorAll("button.busy")) button.classList.remove("busy");
});

// On a closed list these keys would pick the next choice, and so leave the page. They open it instead.
document.addEventListener("keydown", (event) => {
  const isPicking = /^(Arrow\w+|Page\w+|Home|End|\S)$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (!isPicking || !event.target.matches("select[data-submit]") || !event.target.showPicker) return;
  event.preventDefault();
  event.target.showPicker();
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-copy]");
  if (!link || !navigator.clipboard) return;
  event.preventDefault();
  await navigator.clipboard.writeText(link.href).then(
    () => (link.textContent = link.dataset.copy),
    () => location.assign(link.href),
  );
});

// A number's link puts an answer on the record, which only a POST may do.
document.addEventListener("click", (event) => {
  const address = event.target.closest('a[href^="/run?"]')?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  Object.assign(document.getElementById("run"), { action: address }).requestSubmit();
});

// A part that holds [data-again] is fetched again each second, until it no longer does.
async function fill(part) {
  try {
    const response = await fetch(part.dataset.later, { headers: { Accept: "application/problem+json, */*" } });
    if (response.redirected) return location.reload();
    if (!response.ok) return say(part, (await response.json()).detail);
    const html = await response.text();
    if (html !== part.shown) part.innerHTML = part.shown = html;
  } catch {
    return say(part, document.body.dataset.offline);
  }
  if (part.querySelector("[data-again]")) setTimeout(fill, 1000, part);
}

function say(part, text) {
  part.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: text }));
}

document.querySelectorAll("[data-later]").forEach(fill);
document.querySelector(".side nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
