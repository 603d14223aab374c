// One more blank line in a table of fields.
"use strict";

document.addEventListener("click", (event) => {
  if (!event.target.matches(".entries > button")) return;
  const line = event.target.previousElementSibling.cloneNode(true);
  for (const field of line.children) field.value = "";
  event.target.before(line);
  line.firstElementChild.focus();
});
