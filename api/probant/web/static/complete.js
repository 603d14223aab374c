// Completes the field, value or name that a text ends with. Enter takes one only once it is picked.
"use strict";

{
  let input, list, timer;
  let typed = "";

  const picked = () => list.querySelector('[aria-selected="true"]');
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  const show = (names) => {
    list.replaceChildren(
      ...names.map(({ name, id, hint }, index) => {
        const hasNamesake = id && names.filter((other) => other.name === name && other.id).length > 1;
        const option = element("li", { id: `${list.id}-${index}`, role: "option" });
        option.append(hasNamesake ? `${name} · ${id}` : name, element("small", { textContent: hint }));
        option.dataset.text = hasNamesake ? id : name;
        return option;
      }),
    );
    list.hidden = !names.length;
    input.ariaExpanded = String(!list.hidden);
    input.removeAttribute("aria-activedescendant");
  };

  const look = async () => {
    const [text, address] = [input.value, new URL(input.dataset.names, location)];
    address.searchParams.set("q", text.slice(-200));
    const response = await fetch(address).catch(() => null);
    const found = response?.ok && (await response.json());
    if (!found || text !== input.value || document.activeElement !== input) return;
    typed = found.typed;
    show(found.names.length === 1 && found.names[0].name === typed.trim() ? [] : found.names);
  };

  const take = (option) => {
    input.value = `${input.value.slice(0, input.value.length - typed.length)}${option.dataset.text} `;
    show([]);
  };

  const move = (step) => {
    const options = [...list.children];
    const next = options.at(picked() ? (options.indexOf(picked()) + step) % options.length : Math.min(step, 0));
    for (const option of options) option.ariaSelected = String(option === next);
    input.setAttribute("aria-activedescendant", next.id);
  };

  // On the document, since an editor's field comes after the page.
  const on = (kind, listener) =>
    document.addEventListener(kind, (event) => {
      if (!event.target.matches?.("input[data-names]")) return;
      [input, list] = [event.target, event.target.nextElementSibling];
      listener(event);
    });

  on("input", () => {
    show([]);
    clearTimeout(timer);
    timer = setTimeout(look, 120);
  });
  on("focusout", () => show([]));
  on("keydown", (event) => {
    if (list.hidden) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") move(event.key === "ArrowDown" ? 1 : -1);
    else if ((event.key === "Enter" || event.key === "Tab") && picked()) take(picked());
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  document.addEventListener("mousedown", (event) => {
    if (!list?.contains(event.target)) return;
    event.preventDefault();
    const option = event.target.closest("li");
    if (option) take(option);
  });
}
