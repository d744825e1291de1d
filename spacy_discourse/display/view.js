/* Pointing, keys and pinning. */

function light(relation, on) {
  for (const target of [relation.tag, ...relation.connective]) target.classList.toggle("sd-lit", on);
  for (const [name, label] of [["arg1", "Arg1"], ["arg2", "Arg2"]]) {
    for (const run of relation.part(name)) {
      for (const piece of run) piece.classList.toggle(`sd-${name}`, on);
      if (on) run[0].dataset.starts = run[0].dataset.starts ? "Arg1, Arg2" : label;
      else delete run[0].dataset.starts;
    }
  }
}

/* The shown relation that a key leads to, in the same column. */
function neighbour(relations, from, key) {
  const column = relations.filter((relation) => relation.column === from.column && !relation.tag.hidden);
  const here = column.indexOf(from);
  const place = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: column.length - 1 }[key];
  return place === undefined ? null : (column[place] ?? from);
}

/* The title and the headings of a document stick below the bar, whose height depends on its wrapping. */
function trackHeights(root, form, texts) {
  const observer = new ResizeObserver((entries) => {
    for (const { target, borderBoxSize } of entries) {
      const [owner, name] = target === form ? [root, "--bar"] : [target.parentNode, "--header"];
      owner.style.setProperty(name, `${borderBoxSize[0].blockSize}px`);
    }
  });
  for (const part of [form, ...texts.map(({ section }) => section.firstElementChild)]) observer.observe(part);
}

function start(root) {
  const form = root.querySelector(".sd-controls");
  const panel = root.querySelector(".sd-details");
  const texts = [...root.querySelectorAll("section.sd-document")].map(readText);
  const relations = texts.flatMap((text) => text.relations);
  fillControls(form, texts, relations);
  trackHeights(root, form, texts);
  const pinMark = element("i", "sd-pin");
  let targets = applyFilters(form, texts, relations);
  let lit = null;
  let pinned = null;

  /* Light a relation, together with its gold or predicted counterpart. */
  function show(relation) {
    panel.toggleAttribute("data-pinned", relation !== null && relation === pinned);
    if (relation === lit) return;
    for (const member of lit?.standing ?? []) light(member, false);
    lit = relation;
    for (const member of lit?.standing ?? []) light(member, true);
    fillPanel(panel, lit);
    placePanel(panel, lit);
    // Only while it is needed, or the window would keep every view that a notebook has thrown away.
    window[lit ? "addEventListener" : "removeEventListener"]("scroll", onScroll, true);
  }

  function onScroll(event) {
    if (event.target.contains(root)) placePanel(panel, lit);
  }

  function pin(relation) {
    pinned?.tag.removeAttribute("aria-pressed");
    pinMark.remove();
    pinned = relation;
    pinned?.tag.setAttribute("aria-pressed", "true");
    pinned?.tag.append(pinMark);
    show(pinned);
  }

  function resting() {
    const focused = root.querySelector(".sd-tag:focus-visible");
    return targets.get(focused) ?? pinned;
  }

  for (const { tag } of relations) {
    tag.setAttribute("aria-label", tag.title);
    tag.removeAttribute("title"); // A tooltip would cover the arguments.
  }
  root.tabIndex = -1; // Esc must still arrive after a click on the text.
  root.dataset.lmSuppressShortcuts = "true"; // Keys pressed here are no commands to Jupyter.
  panel.hidden = !relations.length;

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    pin(null);
    targets = applyFilters(form, texts, relations);
    if (event.target === form.elements.text) (root.closest(".spacy-discourse-page") ? window : root).scrollTo(0, 0);
  });
  // Not mouseover, which also fires when a key scrolls the text under a resting pointer.
  root.addEventListener("mousemove", (event) => {
    if (!panel.contains(event.target)) show(targets.get(event.target) ?? resting());
  });
  root.addEventListener("mouseleave", () => show(resting()));
  root.addEventListener("focusin", (event) => {
    if (!panel.contains(event.target)) show(targets.get(event.target) ?? pinned);
  });
  root.addEventListener("focusout", (event) => panel.contains(event.relatedTarget) || show(pinned));
  // A selection stays in the column where it starts.
  root.addEventListener("pointerdown", (event) => {
    const cell = event.target.closest(".sd-cell");
    if (!cell || event.shiftKey || root.hasAttribute("data-copies-gold") === Boolean(cell.nextElementSibling)) return;
    root.toggleAttribute("data-copies-gold");
    getSelection().removeAllRanges(); // Or Firefox would drag the old selection.
  });
  panel.addEventListener("scroll", () => markOverflow(panel));
  root.addEventListener("click", (event) => {
    const relation = targets.get(event.target);
    if (relation) pin(relation === pinned ? null : relation);
  });

  function onKey(event) {
    const from = targets.get(event.target);
    if (event.key === "Escape") pin(null);
    if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
    const pressed = event.key === "Enter" || event.key === " ";
    const next = pressed ? from : neighbour(relations, from, event.key);
    if (!next) return;
    // A notebook has its own uses for these keys.
    event.preventDefault();
    event.stopPropagation();
    if (pressed) from.tag.click();
    else next.tag.focus();
  }

  // Jupyter stops the arrow keys on their way down from the window.
  root.addEventListener("focusin", () => window.addEventListener("keydown", onKey, true));
  root.addEventListener("focusout", () => window.removeEventListener("keydown", onKey, true));
}

// A notebook holds many views, each with its own copy of this script.
for (const root of document.querySelectorAll(".spacy-discourse")) {
  if (root.started) continue;
  root.started = true;
  start(root);
}
