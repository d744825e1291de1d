/* The bar of filters, and every count. A gold relation and its prediction count as one. */

function countOf(relations) {
  return new Set(relations.map((relation) => relation.group)).size;
}

function countBy(relations, keys) {
  const groups = new Map();
  for (const relation of relations) {
    for (const key of keys(relation)) groups.set(key, (groups.get(key) ?? new Set()).add(relation.group));
  }
  return new Map([...groups].map(([key, found]) => [key, found.size]));
}

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function verdictCounts(relations, verdicts) {
  const counts = countBy(relations, (relation) => [relation.tag.dataset.verdict]);
  return verdicts.map((verdict) => `${counts.get(verdict) ?? 0} ${verdict}`).join(", ");
}

function summary(shown, all, errorsOnly) {
  if (!all[0]?.verdict) return `${shown.length} of ${plural(all.length, "relation")}`;
  const errors = ["missed", "spurious", "partly wrong"];
  if (errorsOnly) return `${plural(countOf(shown), "error")}: ${verdictCounts(shown, errors)}`;
  return verdictCounts(shown, ["right", ...errors]);
}

function heading(column, shown, errorsOnly) {
  const [name, success, unpaired] = [["Gold", "found", "missed"], ["Predicted", "right", "spurious"]][column];
  const own = shown.filter((relation) => relation.column === column);
  if (errorsOnly) return `${name}: ${verdictCounts(own, [unpaired, "partly wrong"])}`;
  return `${name}: ${own.filter(({ tag }) => tag.dataset.verdict === "right").length} of ${own.length} ${success}`;
}

function fillControls(form, texts, relations) {
  const { text, sense, score, errors } = form.elements;
  texts.forEach((_, index) => text.add(new Option("", index)));
  for (const [type, count] of [...countBy(relations, (relation) => [relation.type])].sort((a, b) => b[1] - a[1])) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value: type, checked: true });
    const counter = element("small", "");
    counter.style.minWidth = `${String(count).length}ch`; // Or the slider would move while it is dragged.
    form.querySelector(".sd-types").append(element("label", "", box, type, " ", counter));
  }
  const treeOrder = (name) => name.replaceAll(".", " ");
  const senses = [...new Set(relations.flatMap((relation) => relation.levels))];
  for (const name of senses.sort((a, b) => (treeOrder(a) < treeOrder(b) ? -1 : 1))) sense.add(new Option("", name));
  text.parentNode.hidden = texts.length < 2;
  sense.parentNode.hidden = !senses.length;
  score.parentNode.hidden = relations.every((relation) => relation.score === null);
  errors.parentNode.hidden = !relations[0]?.verdict;
  form.hidden = !relations.length && texts.length < 2;
}

/* A test for each filter, as the bar stands. */
function readFilters(form, texts) {
  const { text, sense, score, errors } = form.elements;
  const types = new Set([...form.querySelectorAll(".sd-types :checked")].map((box) => box.value));
  const [section, level, errorsOnly] = [texts[text.value]?.section, sense.value, errors.checked];
  const least = Number(score.valueAsNumber.toFixed(2));
  return {
    text: (relation) => !section || relation.section === section,
    type: (relation) => types.has(relation.type),
    sense: (relation) => !level || relation.levels.includes(level),
    // Gold is gold whatever score it carries.
    score: (relation) => (relation.verdict && !relation.column) || (relation.score ?? 1) >= least,
    errors: (relation) => !errorsOnly || relation.tag.dataset.verdict !== "right",
  };
}

/* Each choice counts what the other filters let through, which is what choosing it would show. */
function writeCounts(form, texts, passing) {
  const { text, sense, score, least, errors, count } = form.elements;
  const byType = countBy(passing("type"), (relation) => [relation.type]);
  for (const box of form.querySelectorAll(".sd-types input")) {
    box.parentNode.lastChild.textContent = byType.get(box.value) ?? 0;
  }
  const bySense = countBy(passing("sense"), (relation) => relation.levels);
  for (const option of [...sense.options].slice(1)) option.text = `${option.value} (${bySense.get(option.value) ?? 0})`;
  const several = texts.length > 1 && !text.value; // The bar has the count of a document that is shown alone.
  const inAnyText = new Set(passing("text"));
  const options = [...text.options].slice(1);
  texts.forEach(({ section, name, relations }, index) => {
    const shown = relations.filter((relation) => inAnyText.has(relation));
    options[index].text = `${name} (${countOf(shown)})`;
    if (!relations.length) return;
    section.querySelector(".sd-count").textContent = several ? summary(shown, relations, errors.checked) : "";
    section.querySelectorAll(".sd-headings b").forEach((b, column) => (b.textContent = heading(column, shown, errors.checked)));
  });
  least.value = score.valueAsNumber.toFixed(2);
  count.value = summary(passing(), texts[text.value]?.relations ?? texts.flatMap(({ relations }) => relations), errors.checked);
}

/* Hide what is not wanted, and return the relation that each tag or connective stands for. */
function applyFilters(form, texts, relations) {
  const filters = readFilters(form, texts);
  // The least score is a threshold on the parser: gold that loses its prediction to it is missed.
  for (const relation of relations) {
    relation.standing = relation.group.filter(filters.score);
    const verdict = relation.standing.length < relation.group.length && !relation.column ? "missed" : relation.verdict;
    if (relation.verdict && relation.tag.dataset.verdict !== verdict) relation.tag.dataset.verdict = verdict;
  }
  const passing = (ignored) => {
    const tests = Object.keys(filters).filter((name) => name !== ignored).map((name) => filters[name]);
    return relations.filter((relation) => tests.every((test) => test(relation)));
  };
  const targets = new Map();
  for (const relation of passing()) {
    for (const target of [relation.tag, ...relation.connective]) targets.set(target, relation);
  }
  for (const relation of relations) {
    relation.tag.toggleAttribute("hidden", !targets.has(relation.tag));
    for (const piece of relation.connective) {
      const classes = targets.has(piece) ? `sd-connective ${targets.get(piece).senseClass}` : "";
      if (piece.className !== classes) piece.className = classes;
    }
  }
  for (const text of texts) text.section.toggleAttribute("hidden", !filters.text(text));
  writeCounts(form, texts, passing);
  return targets;
}
