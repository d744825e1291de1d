/* The filters, and every count. A gold relation and its prediction count as one. */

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

class Filters {
  constructor(form, texts, labels) {
    Object.assign(this, { form, texts, labels, fields: form.elements });
    texts.forEach((_, index) => this.fields.text.add(new Option("", index)));
    this.fields.text.parentNode.hidden = texts.length < 2;
  }

  get boxes() {
    return [...this.form.querySelectorAll(".sd-types input")];
  }

  get state() {
    const { text, sense, score, errors } = this.fields;
    const without = this.boxes.filter((box) => !box.checked).map((box) => box.value);
    return { text: text.value, sense: sense.value, score: Number(score.valueAsNumber.toFixed(2)), errors: errors.checked, without };
  }

  set state(state) {
    const { text, sense, score, errors } = this.fields;
    [text.value, sense.value, score.value, errors.checked] = [state.text, state.sense, state.score, state.errors];
    if (sense.selectedIndex < 0) sense.value = "";
    for (const box of this.boxes) box.checked = !state.without.includes(box.value);
  }

  /* Offer each type and sense that occurs. Corrections may bring new ones. */
  offer(relations) {
    const { sense, score, errors } = this.fields;
    for (const [type, count] of [...countBy(relations, ({ record }) => [record.type])].sort((a, b) => b[1] - a[1])) {
      if (this.boxes.some((box) => box.value === type)) continue;
      const box = Object.assign(document.createElement("input"), { type: "checkbox", value: type, checked: true });
      const counter = element("small", "");
      counter.style.minWidth = `${String(count).length}ch`; // Or the slider would move while it is dragged.
      const label = Object.assign(element("label", "", box, type, " ", counter), { title: this.labels.types[type].description });
      this.form.querySelector(".sd-types").append(label);
    }
    const treeOrder = (name) => name.replaceAll(".", " ");
    for (const name of new Set(relations.flatMap((relation) => relation.levels))) {
      const following = [...sense.options].find((option) => treeOrder(option.value) >= treeOrder(name));
      if (following?.value !== name) sense.add(new Option("", name), following);
    }
    sense.parentNode.hidden = sense.length < 2;
    score.parentNode.hidden = relations.every((relation) => (relation.original?.score ?? null) === null);
    errors.parentNode.hidden = !relations[0]?.verdict;
  }

  /* Write the counts, and return the relations that pass. */
  apply(relations) {
    const { text, sense, score, errors, without } = this.state;
    const tests = {
      text: (relation) => !text || relation.text === this.texts[text],
      type: (relation) => !without.includes(relation.record.type),
      sense: (relation) => !sense || relation.levels.includes(sense),
      // Gold is gold whatever score it carries.
      score: (relation) => (relation.verdict && !relation.column) || (relation.score ?? 1) >= score,
      errors: (relation) => !errors || relation.tag.dataset.verdict !== "right",
    };
    // The least score is a threshold on the parser: gold that loses its prediction to it is missed.
    for (const relation of relations.filter(({ verdict }) => verdict)) {
      relation.standing = relation.group.filter(tests.score);
      const verdict = relation.standing.length < relation.group.length && !relation.column ? "missed" : relation.verdict;
      if (relation.tag.dataset.verdict !== verdict) relation.tag.dataset.verdict = verdict;
    }
    const passing = (ignored) => {
      const kept = Object.keys(tests).filter((name) => name !== ignored).map((name) => tests[name]);
      return relations.filter((relation) => kept.every((test) => test(relation)));
    };
    for (const own of this.texts) own.section.toggleAttribute("hidden", !tests.text({ text: own }));
    this.writeCounts(passing, relations.filter(tests.text));
    const active = [text, sense, score, errors, without.length].filter(Boolean).length;
    this.fields.unfold.textContent = active ? `Filters (${active})` : "Filters";
    return passing();
  }

  /* Each choice counts what the other filters let through, which is what choosing it would show. */
  writeCounts(passing, all) {
    const { text, sense, score, least, errors, count } = this.fields;
    const byType = countBy(passing("type"), ({ record }) => [record.type]);
    for (const box of this.boxes) box.parentNode.lastChild.textContent = byType.get(box.value) ?? 0;
    const bySense = countBy(passing("sense"), (relation) => relation.levels);
    for (const option of [...sense.options].slice(1)) option.text = `${option.value} (${bySense.get(option.value) ?? 0})`;
    const several = this.texts.length > 1 && !text.value; // The bar has the count of a document that is shown alone.
    const inAnyText = new Set(passing("text"));
    const options = [...text.options].slice(1);
    for (const { section, index, relations } of this.texts) {
      const [own, shown] = [relations.filter(({ record }) => record), relations.filter((relation) => inAnyText.has(relation))];
      options[index].text = `${section.querySelector(".sd-title")?.textContent} (${countOf(shown)})`;
      const words = !own.length ? "No relations in this text" : several ? summary(shown, own, errors.checked) : "";
      section.querySelector(".sd-count").textContent = words;
      section.querySelectorAll(".sd-headings b").forEach((b, column) => (b.textContent = heading(column, shown, errors.checked)));
    }
    least.value = score.valueAsNumber.toFixed(2);
    count.value = summary(passing(), all, errors.checked);
  }
}
