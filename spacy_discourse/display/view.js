(() => {
  "use strict";

  function element(name, className, ...children) {
    const made = document.createElement(name);
    made.className = className;
    made.append(...children);
    return made;
  }

  /* A relation for each tag. Its parts are runs of pieces, written "3-5 8-9" in the tag. */
  function readColumn(section, column) {
    const cells = `.sd-row > :nth-child(${column + 1})`;
    const pieces = [...section.querySelectorAll(`${cells} > span`)];
    const runs = (written) => (written?.split(" ") ?? []).map((run) => run.split("-").map(Number));
    return [...section.querySelectorAll(`${cells} > .sd-tag`)].map((tag) => ({
      tag,
      column,
      type: tag.dataset.type,
      senses: tag.dataset.senses?.split("|") ?? [],
      score: tag.dataset.score === undefined ? null : Number(tag.dataset.score),
      senseClass: tag.classList[1],
      part: (name) => runs(tag.dataset[name]).map((run) => pieces.slice(...run)),
    }));
  }

  function readRelations(root) {
    return [...root.querySelectorAll(".sd-document")].flatMap((section) => {
      const relations = Array.from({ length: section.dataset.columns }, (_, column) => readColumn(section, column)).flat();
      const pairs = new Map();
      for (const relation of relations) {
        const pair = relation.tag.dataset.pair ?? relation;
        pairs.set(pair, (relation.group = pairs.get(pair) ?? []));
        relation.group.push(relation);
      }
      return relations;
    });
  }

  /* "A.B.C" is filed under A, A.B and A.B.C. */
  function senseLevels(relation) {
    const levels = (sense) => sense.split(".").map((_, depth, parts) => parts.slice(0, depth + 1).join("."));
    return [...new Set(relation.senses.flatMap(levels))];
  }

  function tally(values) {
    const counts = new Map();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    return counts;
  }

  function fillControls(form, relations) {
    const { sense, score, errors } = form.elements;
    for (const [type, count] of [...tally(relations.map((relation) => relation.type))].sort((a, b) => b[1] - a[1])) {
      const box = Object.assign(document.createElement("input"), { type: "checkbox", value: type, checked: true });
      form.querySelector(".sd-types").append(element("label", "", box, type, " ", element("small", "", count)));
    }
    const senses = tally(relations.flatMap(senseLevels));
    const treeOrder = (name) => name.replaceAll(".", " ");
    for (const name of [...senses.keys()].sort((a, b) => (treeOrder(a) < treeOrder(b) ? -1 : 1))) {
      sense.add(new Option(`${name} (${senses.get(name)})`, name));
    }
    score.parentNode.hidden = relations.every((relation) => relation.score === null);
    errors.parentNode.hidden = !relations.some((relation) => relation.tag.dataset.right);
    form.hidden = !relations.length;
  }

  /* Hide the tags that are not wanted, and return the relation that each tag or connective stands for. */
  function applyFilters(form, relations) {
    const { sense, score, least, errors, count } = form.elements;
    const types = new Set([...form.querySelectorAll(".sd-types :checked")].map((box) => box.value));
    const wanted = (relation) =>
      types.has(relation.type) &&
      (!sense.value || senseLevels(relation).includes(sense.value)) &&
      (relation.score ?? 1) >= score.valueAsNumber &&
      !(errors.checked && relation.tag.dataset.right === "true");
    const shown = relations.filter(wanted);
    const targets = new Map();
    for (const relation of shown) {
      for (const target of [relation.tag, ...relation.part("connective").flat()]) targets.set(target, relation);
    }
    for (const relation of relations) {
      relation.tag.toggleAttribute("hidden", !targets.has(relation.tag));
      for (const piece of relation.part("connective").flat()) {
        const classes = targets.has(piece) ? `sd-connective ${targets.get(piece).senseClass}` : "";
        if (piece.className !== classes) piece.className = classes;
      }
    }
    least.value = score.valueAsNumber.toFixed(2);
    count.value = `${shown.length} of ${relations.length} relations`;
    return targets;
  }

  function light(relation, on) {
    for (const target of [relation.tag, ...relation.part("connective").flat()]) target.classList.toggle("sd-lit", on);
    for (const [name, label] of [["arg1", "Arg1"], ["arg2", "Arg2"]]) {
      for (const run of relation.part(name)) {
        for (const piece of run) piece.classList.toggle(`sd-${name}`, on);
        if (on) run[0].dataset.starts = run[0].dataset.starts ? "Arg1, Arg2" : label;
        else delete run[0].dataset.starts;
      }
    }
  }

  function describe(relation) {
    const text = (name) => relation.part(name).map((run) => run.map((piece) => piece.textContent).join("")).join(" … ");
    const { inserted, right, faults } = relation.tag.dataset;
    const verdicts = [
      { true: "gold, found", false: "gold, missed" },
      { true: "right", false: faults ? `wrong ${faults}` : "not in gold" },
    ];
    const notes = [
      relation.senses.includes(relation.type) ? "" : relation.type,
      text("connective") && `“${text("connective")}”`,
      inserted && `[${inserted}]`,
      relation.score !== null && `score ${relation.score.toFixed(2)}`,
      verdicts[relation.column][right],
    ];
    const sense = element("b", `sd-key ${relation.senseClass}`, relation.senses.join(" + ") || "No sense");
    const described = element(
      "div",
      "",
      element("p", "", sense, " ", element("small", "", notes.filter(Boolean).join(" · "))),
      element("p", "", element("b", "sd-arg1", "Arg1"), " ", text("arg1")),
      element("p", "", element("b", "sd-arg2", "Arg2"), " ", text("arg2")),
    );
    described.style.gridColumn = relation.column + 1;
    return described;
  }

  /* The shown relation that a key leads to, in the same column. */
  function neighbour(relations, from, key) {
    const column = relations.filter((relation) => relation.column === from.column && !relation.tag.hidden);
    const here = column.indexOf(from);
    const place = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: column.length - 1 }[key];
    return place === undefined ? null : (column[place] ?? from);
  }

  function start(root) {
    const form = root.querySelector(".sd-controls");
    const relations = readRelations(root);
    fillControls(form, relations);
    let targets = applyFilters(form, relations);
    let lit = null;
    let pinned = null;

    /* Light a relation, together with its gold or predicted counterpart. */
    function show(relation) {
      if (relation === lit) return;
      for (const member of lit?.group ?? []) light(member, false);
      lit = relation;
      for (const member of lit?.group ?? []) light(member, true);
      root.querySelector(".sd-chosen").replaceChildren(...(lit?.group ?? []).map(describe));
    }

    function pin(relation) {
      pinned?.tag.removeAttribute("aria-pressed");
      pinned = relation;
      pinned?.tag.setAttribute("aria-pressed", "true");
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
    root.querySelector(".sd-details").hidden = !relations.length;

    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      pin(null);
      targets = applyFilters(form, relations);
    });
    // Not mouseover, which also fires when a key scrolls the text under a resting pointer.
    root.addEventListener("mousemove", (event) => show(targets.get(event.target) ?? resting()));
    root.addEventListener("mouseleave", () => show(resting()));
    root.addEventListener("focusin", (event) => show(targets.get(event.target) ?? pinned));
    root.addEventListener("focusout", () => show(pinned));
    root.addEventListener("click", (event) => {
      const relation = targets.get(event.target);
      if (relation) pin(relation === pinned ? null : relation);
    });
    root.addEventListener("keydown", (event) => {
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
    });
  }

  // A notebook holds many views, each with its own copy of this script.
  for (const root of document.querySelectorAll(".spacy-discourse")) {
    if (root.started) continue;
    root.started = true;
    start(root);
  }
})();
