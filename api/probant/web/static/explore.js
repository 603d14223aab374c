// Opens a chip's editor, or the ways down from a figure, beside what was clicked. With no script, each is a link.
"use strict";

{
  const panel = document.getElementById("panel");
  let opener;

  const place = () => {
    const box = opener.getBoundingClientRect();
    const [below, above] = [innerHeight - box.bottom - 18, box.top - 18];
    panel.style.maxHeight = `${Math.max(below, above)}px`;
    const top = panel.offsetHeight <= below || below >= above ? box.bottom + 6 : box.top - 6 - panel.offsetHeight;
    const left = Math.max(8, Math.min(box.left, document.documentElement.clientWidth - panel.offsetWidth - 8));
    Object.assign(panel.style, { top: `${top + scrollY}px`, left: `${left + scrollX}px` });
  };

  const open = async (link, address) => {
    const response = await fetch(address).catch(() => null);
    if (!response?.ok || response.redirected) return location.assign(link.href);
    const html = await response.text();
    if (!panel.contains(link)) opener = link;
    panel.innerHTML = html;
    panel.ariaLabel = panel.querySelector("h2").textContent;
    panel.querySelector("[data-rows]")?.setAttribute("href", link.getAttribute("href"));
    panel.togglePopover(true);
    place();
    const isTouched = matchMedia("(pointer: coarse)").matches; // A keyboard would cover the choices.
    (isTouched ? panel : panel.querySelector("input:not([type=hidden]), select, a") ?? panel).focus({ preventScroll: true });
  };

  const menuOf = (link) => {
    if (link.dataset.figure) return `${link.closest("[data-splits]").dataset.splits}&figure=${link.dataset.figure}`;
    const isEditor = link.pathname === "/explore" && link.closest(".chips, .editor") && new URLSearchParams(link.search).has("part");
    return isEditor && `/explore/editor${link.search}`;
  };

  // Before app.js, which would post a figure's link.
  document.addEventListener(
    "click",
    (event) => {
      const link = event.target.closest("a[href]");
      const address = link && !(event.ctrlKey || event.metaKey || event.shiftKey) && menuOf(link);
      if (!address) return;
      event.preventDefault();
      event.stopPropagation();
      open(link, address);
    },
    { capture: true },
  );

  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-sift]")) return;
    for (const one of target.closest(".editor").querySelectorAll(".choices a, .ticks label")) {
      one.hidden = !plain(one.textContent).includes(plain(target.value.trim())) && !one.control?.checked;
    }
  });

  // A warning that several answers of a board share is said once, at its foot.
  const gather = () => {
    const warnings = (within) => [...within.querySelectorAll(".footnotes li:not([data-cites])")];
    const texts = warnings(document).map((one) => one.textContent);
    const shared = [...new Set(texts.filter((text, at) => texts.indexOf(text) < at))];
    for (const tile of document.querySelectorAll(".tile:has(.footnotes)")) {
      for (const one of warnings(tile)) one.hidden = shared.includes(one.textContent);
      const numbers = warnings(tile).map((one) => shared.indexOf(one.textContent) + 1);
      const line = tile.querySelector("[data-cites]");
      line.textContent = `${line.dataset.cites} ${numbers.filter(Boolean).sort((a, b) => a - b).join(", ")}.`;
      line.hidden = !numbers.some(Boolean);
    }
    const notes = Object.assign(document.getElementById("notes"), { hidden: !shared.length });
    notes.replaceChildren(...shared.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  };
  for (const part of document.querySelectorAll(".tiles > *")) new MutationObserver(gather).observe(part, { childList: true });

  window.addEventListener("pageshow", () => document.querySelector(":popover-open")?.hidePopover());
  // Paper has nothing to hover over, so it gets the figures of lines that bear none.
  window.addEventListener("beforeprint", () => {
    for (const one of document.querySelectorAll(".result:has(.series-1) .to-the-cent")) one.open = true;
  });
  document.querySelector("[data-print]")?.addEventListener("click", () => print());
}
