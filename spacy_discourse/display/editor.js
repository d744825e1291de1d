/* Correcting relations. Every correction is an entry [document, relation, its new record] in one log. */

/* The spans less the holes, and less the spaces and commas around each hole. */
function without(string, spans, holes) {
  const isFiller = (character) => /[\s,;:]/.test(character ?? "");
  for (const [from, to] of holes) {
    spans = spans.flatMap(([start, end]) => {
      if (end <= from || to <= start) return [[start, end]];
      let [before, after] = [from, to];
      while (isFiller(string[before - 1])) before--;
      while (isFiller(string[after])) after++;
      return [[start, before], [after, end]].filter(([first, last]) => first < last);
    });
  }
  return spans;
}

/* In text order, with those that only whitespace parts made one. */
function joined(string, spans) {
  const result = [];
  for (const [start, end] of spans.toSorted((one, other) => one[0] - other[0])) {
    const last = result.at(-1);
    if (last && !string.slice(last[1], start).trim()) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

/* The other parts give up the selected words. But an argument goes round a connective that lies inside it. */
function withPart(string, record, name, span, extend) {
  let taken = [span];
  if (name !== "connective") {
    const around = without(string, taken, record.connective.filter(([start, end]) => span[0] <= start && end <= span[1]));
    if (around.length) taken = around;
  }
  const parts = Object.fromEntries(PARTS.map((other) => [other, without(string, record[other], taken)]));
  return { ...parts, [name]: joined(string, [...(extend ? record[name] : []), ...taken]) };
}

/* The record with the change, and with whatever must follow for its type, sense and connective to agree. */
function corrected(record, change, { senses, types, explicit, implicit }) {
  const { probabilities, ...next } = { ...record, ...change, score: null };
  const typeOf = (sense) => senses[sense]?.type ?? null; // Like EntRel, for a sense that only one type has.
  const senseOf = (type) => Object.keys(senses).find((sense) => typeOf(sense) === type);
  const plain = next.connective.length ? explicit : implicit;
  if (change.senses) next.type = typeOf(next.senses[0]) ?? (senseOf(next.type) ? plain : next.type);
  else if (!record.connective.length && next.connective.length && types[next.type].has_signal === false) next.type = plain;
  if (next.type !== record.type) {
    const own = senseOf(next.type);
    if (typeOf(next.senses[0]) !== (own ? next.type : null)) next.senses = own ? [own] : [];
    if (types[next.type].has_signal === false) next.connective = [];
  }
  if (change.senses || next.type !== record.type) next.implicit_connective = null;
  return next;
}

function lacks(record, { types }) {
  const needed = types[record.type].has_signal ? PARTS : PARTS.slice(1);
  const missing = needed.filter((name) => !record[name].length).map((name) => PART_NAMES[name]);
  return new Intl.ListFormat("en").format(record.senses.length ? missing : [...missing, "a sense"]);
}

class Editor {
  constructor(view) {
    this.view = view;
    this.form = view.panel.querySelector(".sd-editor");
    this.key = `spacy-discourse corrections ${view.labels.key}`;
    // `draft` is a new relation that has no words yet, and so no place.
    Object.assign(this, { isOn: false, draft: null, log: [], undone: [], saved: "[]", isStored: true });
    this.selection = new WordSelection(view.texts, () => this.writeHint());
    const { senses, type, swap, remove } = this.form.elements;
    const offered = Object.keys(view.labels.senses).filter((name) => view.labels.senses[name].is_offered);
    senses.append(Object.assign(new Option("Choose a sense", ""), { disabled: true }));
    senses.append(...offered.sort().map((name) => new Option(name, name)));
    type.append(...Object.keys(view.labels.types).map((name) => new Option(name, name)));

    // Arrow keys change a closed list at each step. Passing EntRel on the way must not cost the connective.
    for (const list of [senses, type]) {
      list.addEventListener("change", () => {
        const before = this.beforeList ?? this.record;
        this.correct(list === type ? { type: type.value } : { senses: [senses.value] }, before);
        if (document.activeElement === list) this.beforeList = before;
      });
      list.addEventListener("blur", () => (this.beforeList = null));
    }
    for (const name of PARTS) this.form.elements[name].addEventListener("click", () => this.assign(name));
    swap.addEventListener("click", () => this.correct({ arg1: this.record.arg2, arg2: this.record.arg1 }));
    remove.addEventListener("click", () => this.remove());
    for (const name of ["add", "undo", "redo", "reset", "save"]) view.fields[name].addEventListener("click", () => this[name]());
    view.fields.edit.addEventListener("click", () => this.turn(!this.isOn));
    view.fields.edit.hidden = false;
    window.addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
    // Another tab has this page open too.
    window.addEventListener("storage", (event) => event.key === this.key && event.newValue && this.restore());
  }

  get record() {
    return this.draft ?? this.view.pinned?.record;
  }

  get isUnsaved() {
    return this.log.length > 0 && JSON.stringify(this.log) !== this.saved;
  }

  turn(on) {
    this.isOn = this.selection.tapsWords = on;
    this.view.fields.edit.ariaPressed = String(on);
    this.view.root.toggleAttribute("data-editing", on);
    this.view.remember();
    this.view.pin(this.view.pinned);
  }

  restore() {
    const { log = [], saved = "[]" } = load("localStorage", this.key) ?? {};
    Object.assign(this, { log, saved, undone: [] });
    this.replay();
  }

  /* Make the relations what the log says, and return the one that `entry` is about. */
  replay(entry) {
    const { view } = this;
    view.show(null);
    const relationOf = ([index, number]) => {
      const text = view.texts[index];
      while (text.relations.length <= number) {
        const tag = Object.assign(element("b", ""), { role: "button", tabIndex: 0 });
        text.relations.push(new Relation(text, 0, null, tag));
      }
      return text.relations[number];
    };
    const records = new Map(this.log.map((logged) => [relationOf(logged), logged[2]]));
    for (const relation of view.texts.flatMap((text) => text.relations)) {
      const record = records.has(relation) ? records.get(relation) : relation.original;
      if (record !== relation.record) relation.update(record);
    }
    const relation = entry ? relationOf(entry) : view.pinned;
    view.gather(relation?.record ? relation : null);
    if (entry) view.last = relation;
    return relation;
  }

  commit(entry) {
    this.beforeList = null;
    this.isStored = store("localStorage", this.key, { log: this.log, saved: this.saved });
    const hadFocus = this.form.contains(document.activeElement);
    const relation = this.replay(entry);
    if (!hadFocus && relation?.record) this.view.reveal(relation);
  }

  write(text, number, record) {
    this.log.push([text.index, number, record]);
    this.undone = [];
    this.commit(this.log.at(-1));
  }

  /* `text` is where a draft goes, once it has words. */
  correct(change, before = this.record, text = this.view.pinned?.text) {
    const record = corrected(before, change, this.view.labels);
    if (["type", "senses", ...PARTS].every((name) => JSON.stringify(record[name]) === JSON.stringify(this.record[name]))) return;
    if (text) return this.write(text, this.draft ? text.relations.length : text.relations.indexOf(this.view.pinned), record);
    this.draft = record;
    this.fill();
  }

  assign(name) {
    const { text, span } = this.selection.read() ?? {};
    if (!text) return this.writeHint(`First select the words of ${PART_NAMES[name]}.`);
    if (!this.draft && text !== this.view.pinned.text) return this.writeHint("Those words are in another document.");
    const { extend } = this.form.elements;
    const change = withPart(text.string, this.record, name, span, extend.checked);
    extend.checked = false;
    this.selection.clear();
    this.correct(change, this.record, text);
  }

  add() {
    this.view.pin(null);
    this.turn(true);
    const blank = { senses: [], score: null, implicit_connective: null, connective: [], arg1: [], arg2: [] };
    this.draft = { type: this.view.labels.implicit, ...blank };
    this.fill();
  }

  remove() {
    const { pinned } = this.view;
    if (pinned) this.write(pinned.text, pinned.text.relations.indexOf(pinned), null);
    else this.view.pin(null);
  }

  undo() {
    if (!this.log.length) return;
    this.undone.push(this.log.pop());
    this.commit(this.undone.at(-1));
  }

  redo() {
    if (!this.undone.length) return;
    this.log.push(this.undone.pop());
    this.commit(this.log.at(-1));
  }

  reset() {
    if (!confirm(`Undo ${plural(this.log.length, "correction")}, and show the relations as they are in the file?`)) return;
    this.undone.push(...this.log.splice(0).reverse());
    this.commit();
  }

  /* Training would skip a half-made relation, or learn from it. */
  save() {
    const { view } = this;
    const unfinished = view.relations.find((relation) => relation.isCorrected && lacks(relation.record, view.labels));
    if (unfinished) {
      this.turn(true);
      view.pin(unfinished, { refilter: true });
      view.reveal(unfinished);
      view.fields.status.value = "Not saved: finish or delete this relation first.";
      return;
    }
    const file = new Blob(view.texts.map((text) => text.toLine()), { type: "application/jsonl" });
    URL.revokeObjectURL(this.address);
    this.address = URL.createObjectURL(file);
    Object.assign(element("a", ""), { href: this.address, download: "corrected.jsonl" }).click();
    this.saved = JSON.stringify(this.log);
    this.isStored = store("localStorage", this.key, { log: this.log, saved: this.saved });
    this.fill();
  }

  /* Bring the bar and the form up to date. */
  fill() {
    const { view, record } = this;
    const { undo, redo, reset, status } = view.fields;
    status.parentNode.hidden = !this.isOn && !this.log.length;
    [undo.disabled, reset.disabled, redo.disabled] = [!this.log.length, !this.log.length, !this.undone.length];
    const state = !this.isUnsaved ? "saved" : this.isStored ? "not saved" : "not saved, and this browser cannot keep them";
    status.value = this.log.length ? `${plural(this.log.length, "correction")}, ${state}` : "Pin a relation to correct it.";
    status.toggleAttribute("data-unsaved", this.isUnsaved);
    this.form.hidden = !(this.isOn && record);
    view.panel.querySelector(".sd-close").hidden = !record;
    if (this.form.hidden) return;
    const { senses, type, arg1, arg2 } = this.form.elements;
    [senses.value, type.value] = [record.senses[0] ?? "", record.type];
    const roles = view.labels.senses[record.senses[0]]?.roles;
    [arg1, arg2].forEach((button, index) => {
      button.replaceChildren(PART_NAMES[button.name], ...(roles ? [" ", element("i", "", roles[index])] : []));
    });
    this.writeHint();
  }

  writeHint(problem) {
    const { text, span } = this.selection.current ?? {};
    const words = text?.words([span]).replace(/^(.{24}).{3,}(.{24})$/su, "$1…$2");
    const missing = this.record && (this.draft || this.view.pinned.isCorrected) && lacks(this.record, this.view.labels);
    const idle = `${missing ? `It needs ${missing}. ` : ""}Select words, then press their button.`;
    const { hint } = this.form.elements;
    hint.value = problem ?? (words ? `Selected: “${words}”` : idle);
    hint.toggleAttribute("data-unsaved", Boolean(problem || (missing && !words)));
  }

  /* Returns whether the key was ours. */
  onKey(event) {
    const { view, selection } = this;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      const command = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" }[key];
      if (!command || !(this.isOn || this.log.length)) return false;
      this[command]();
    } else if (key === "escape" && this.isOn && view.pinned && (selection.current || this.form.contains(event.target))) {
      selection.clear();
      view.reveal(view.pinned);
    } else if (event.target.matches("select")) {
      return false;
    } else if (key === "e") {
      this.turn(true);
      view.pin(view.targets.get(event.target) ?? view.pinned);
      this.form.elements.senses.focus();
    } else if (!this.isOn) {
      return false;
    } else if (key === "s") {
      const from = view.last?.text.section.hidden === false ? view.last : null;
      const text = from?.text ?? view.texts.find(({ section }) => !section.hidden);
      const starts = PARTS.flatMap((name) => from?.record?.[name].flat() ?? []);
      view.scrollClear(selection.start(text, starts.length ? Math.min(...starts) : (from?.position ?? 0)));
    } else if (key === "a") {
      this.add();
    } else if (this.record && ["1", "2", "c"].includes(key)) {
      this.assign({ 1: "arg1", 2: "arg2", c: "connective" }[key]);
    } else if (this.record && ["delete", "backspace"].includes(key)) {
      this.remove();
    } else {
      const moved = selection.onKey(event);
      view.scrollClear(moved);
      return Boolean(moved);
    }
    return true;
  }
}
