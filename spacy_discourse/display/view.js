/* Lighting and pinning a relation, the panel that spells it out, and the keys. */

function light(relation, on) {
  for (const target of [relation.tag, ...relation.runs("connective").flat()]) target.classList.toggle("sd-lit", on);
  for (const name of ["arg1", "arg2"]) {
    for (const run of relation.runs(name)) {
      for (const piece of run) piece.classList.toggle(`sd-${name}`, on);
      if (on) run[0].dataset.starts = run[0].dataset.starts ? "Arg1, Arg2" : PART_NAMES[name];
      else delete run[0].dataset.starts;
    }
  }
}

function verdictBadge({ tag }) {
  const { verdict, faults } = tag.dataset;
  const words = {
    right: "✓ Right",
    missed: "✗ Missed",
    spurious: "✗ Spurious: not in gold",
    "partly wrong": `≈ Partly wrong: ${faults}`,
  };
  const badge = element("strong", "sd-verdict", words[verdict]);
  badge.dataset.verdict = verdict;
  return badge;
}

function describe(relation) {
  const { record, label, attribution } = relation;
  const notes = [
    record.senses.some((sense) => `${sense}.`.startsWith(`${record.type}.`)) ? "" : record.type,
    record.connective.length && `“${relation.words("connective")}”`,
    record.implicit_connective && `[${record.implicit_connective}]`,
    relation.score !== null && `score ${relation.score.toFixed(2)}`,
    relation.isCorrected && "corrected",
  ];
  const side = relation.verdict ? [element("b", "", ["Gold", "Predicted"][relation.column]), " "] : [];
  const sense = element("b", `sd-key sd-${label.class}`, record.senses.join(" + ") || "No sense");
  const described = element("div", "", element("p", "", ...side, sense, " ", element("small", "", notes.filter(Boolean).join(" · "))));
  const addLine = (heading, words) => {
    described.append(element("div", "sd-label", ...heading), " ", Object.assign(element("div", "", words), { dir: "auto" }), " ");
  };
  ["arg1", "arg2"].forEach((name, index) => {
    const role = label.roles ? [" ", element("i", "sd-role", label.roles[index])] : [];
    addLine([element("b", `sd-${name}`, PART_NAMES[name]), ...role], relation.words(name));
  });
  if (attribution) addLine([element("b", "sd-key sd-attribution", attribution.label.source)], attribution.words("arg1"));
  const { description } = relation.text.labels.types[record.type];
  if (description) described.append(element("p", "sd-description", `${record.type}: ${description}`));
  described.style.setProperty("--column", relation.column + 1);
  return described;
}

class View {
  constructor(root) {
    this.root = root;
    this.form = root.querySelector(".sd-controls");
    this.fields = this.form.elements;
    this.panel = root.querySelector(".sd-details");
    this.labels = JSON.parse(root.querySelector(":scope > script").textContent);
    for (const table of [this.labels.senses, this.labels.types]) Object.setPrototypeOf(table, null);
    this.texts = [...root.querySelectorAll("section.sd-document")].map((section, index) => new ParsedText(section, index, this.labels));
    // A fragment is a guest in someone's page or notebook: it stores nothing, and takes keys only while it has the focus.
    this.isPage = Boolean(root.closest(".spacy-discourse-page"));
    this.key = `spacy-discourse view ${this.labels.key}`;
    this.pinMark = element("i", "sd-pin");
    this.lit = this.pinned = this.last = null;
    this.onScroll = (event) => event.target.contains(root) && this.placePanel();
    this.filters = new Filters(this.form, this.texts, this.labels);
    const isCompared = this.texts.some(({ columns }) => columns.length > 1);
    if (this.isPage && this.texts.length && !isCompared) this.editor = new Editor(this);

    this.prepareMarkup(isCompared);
    if (this.editor) this.editor.restore();
    else this.gather(null);
    const { filters, editing } = (this.isPage && load("sessionStorage", this.key)) || {};
    if (filters) this.setFilters(filters);
    if (editing) this.editor?.turn(true);
    this.form.hidden = !this.editor && !this.relations.length && this.texts.length < 2;
    this.panel.hidden = !this.editor && !this.relations.length;
    this.listenToBar();
    this.listenToPointer();
    this.listenToKeys();
    this.listenToCopying();
  }

  prepareMarkup(isCompared) {
    const { root, form, texts, labels } = this;
    for (const { section, index, relations } of texts) {
      if (texts.length > 1 && !section.querySelector(".sd-title")) {
        section.querySelector(".sd-header").prepend(element("h2", "sd-title", `Document ${index + 1}`));
      }
      for (const { tag } of relations) {
        tag.ariaLabel = tag.title;
        tag.removeAttribute("title"); // A tooltip would cover the arguments.
      }
    }
    for (const [name, { description }] of Object.entries(labels.types)) {
      if (description) root.querySelector(".sd-help dl").append(element("dt", "", name), element("dd", "", description));
    }
    root.querySelector(".sd-if-compared").hidden = !isCompared;
    root.querySelector(".sd-if-editable").hidden = !this.editor;
    root.tabIndex = -1; // Esc must still arrive after a click on the text.
    root.dataset.lmSuppressShortcuts = "true"; // Keys pressed here are no commands to Jupyter.
    // The title and the headings of a document stick below the bar, whose height depends on its wrapping.
    const observer = new ResizeObserver((entries) => {
      for (const { target, borderBoxSize } of entries) {
        const [owner, name] = target === form ? [root, "--bar"] : [target.parentNode, "--header"];
        owner.style.setProperty(name, `${borderBoxSize[0].blockSize}px`);
      }
    });
    for (const part of [form, ...texts.map(({ section }) => section.firstElementChild)]) observer.observe(part);
  }

  /* List the relations as they now stand, and pin one. */
  gather(pinned) {
    this.relations = this.texts.flatMap((text) => text.relations.filter(({ record }) => record)).sort(byPosition);
    this.filters.offer(this.relations);
    this.pin(pinned, { refilter: true });
  }

  /* Hide what is not wanted. The pinned relation stays, though a correction may have taken it out of the filter. */
  refilter() {
    this.show(null);
    const passing = this.filters.apply(this.relations);
    const firsts = new Map(passing.toReversed().map((relation) => [relation.group, relation]));
    this.matches = [...firsts.values()].sort(byPosition);
    // The relation that each tag or piece of a connective stands for.
    this.targets = new Map();
    for (const relation of [...passing, this.pinned].flatMap((shown) => shown?.standing ?? [])) {
      for (const target of [relation.tag, ...relation.runs("connective").flat()]) this.targets.set(target, relation);
    }
    for (const { tag } of this.relations) tag.toggleAttribute("hidden", !this.targets.has(tag));
    for (const piece of this.root.querySelectorAll(".sd-connective")) if (!this.targets.has(piece)) piece.className = "";
    for (const [target, relation] of this.targets) {
      const classes = `sd-connective sd-${relation.label.class}`;
      if (target !== relation.tag && target.className !== classes) target.className = classes;
    }
    this.fields.next.disabled = this.fields.previous.disabled = !this.matches.length;
  }

  setFilters(state) {
    this.filters.state = state;
    this.pin(this.pinned, { refilter: true });
    this.remember();
  }

  remember() {
    if (this.isPage) store("sessionStorage", this.key, { filters: this.filters.state, editing: this.editor?.isOn });
  }

  /* Light a relation, together with its gold or predicted counterpart. */
  show(relation) {
    this.panel.toggleAttribute("data-pinned", relation !== null && relation === this.pinned);
    if (relation === this.lit) return;
    for (const member of this.lit?.standing ?? []) light(member, false);
    this.lit = relation;
    for (const member of relation?.standing ?? []) light(member, true);
    const badge = relation?.verdict ? [verdictBadge(relation)] : [];
    this.panel.querySelector(".sd-chosen").replaceChildren(...badge, ...(relation?.standing ?? []).map(describe));
    this.panel.scrollTop = 0;
    this.placePanel();
    // Only while it is needed, or the window would keep every view that a notebook has thrown away.
    window[relation ? "addEventListener" : "removeEventListener"]("scroll", this.onScroll, true);
  }

  /* Light what is pointed at, unless the pointer is on its way to the words of a correction. */
  preview(relation) {
    this.show(this.editor?.isOn && this.editor.record ? this.pinned : (relation ?? this.pinned));
  }

  pin(relation, { refilter = false } = {}) {
    const before = this.pinned;
    before?.tag.removeAttribute("aria-pressed");
    this.pinMark.remove();
    this.pinned = relation;
    this.last = relation ?? this.last;
    if (refilter || (before?.isCorrected && before !== relation)) this.refilter();
    relation?.tag.setAttribute("aria-pressed", "true");
    relation?.tag.append(this.pinMark);
    const place = this.matches.findIndex(({ group }) => group === relation?.group);
    this.fields.place.value = place < 0 ? "" : `${place + 1}/${this.matches.length}`;
    this.panel.querySelector(".sd-close").hidden = !relation;
    if (this.editor) Object.assign(this.editor, { draft: null, beforeList: null }).fill();
    this.show(relation);
    this.placePanel();
  }

  /* Pin the match after the last one that was pinned, or the one before. At the end it starts again. */
  step(direction) {
    const { matches, last } = this;
    const here = matches.findIndex(({ group }) => group === last?.group);
    const following = last ? firstIndex(matches, (match) => byPosition(match, last) >= 0) : 0;
    const match = matches.at((here < 0 ? following - (direction < 0) : here + direction) % matches.length);
    if (!match) return;
    this.pin(match);
    this.reveal(match);
  }

  /* A button that is pressed again and again keeps the focus. */
  reveal({ tag, text }) {
    if (text.section.hidden) this.setFilters({ ...this.filters.state, text: "" });
    if (!document.activeElement?.matches("[name=next], [name=previous], [name=undo], [name=redo]")) tag.focus({ preventScroll: true });
    tag.scrollIntoView({ block: "nearest" });
    this.placePanel();
    if (this.editor?.isOn) this.scrollClear(tag.getBoundingClientRect());
  }

  /* Scroll the page until the box lies between the bar and the panel. */
  scrollClear(box) {
    if (!box) return;
    const room = 2 * box.height;
    const [top, bottom] = [this.form.getBoundingClientRect().bottom + 2 * room, this.panel.getBoundingClientRect().top - room];
    scrollBy(0, Math.min(box.top - top, 0) || Math.max(box.bottom - bottom, 0));
  }

  /* The panel grows with the arguments. If it would cover their tag it takes the roomier side, but a form stays put. */
  placePanel() {
    const { panel, lit } = this;
    const scrolled = panel.scrollTop;
    panel.removeAttribute("style");
    if (lit && !(this.editor?.isOn && this.pinned)) {
      const header = lit.text.section.querySelector(".sd-header");
      const [box, tag, top] = [panel, lit.tag, header].map((part) => part.getBoundingClientRect());
      const [above, below] = [tag.top - top.bottom - tag.height, box.bottom - tag.bottom - tag.height / 2];
      if (below < box.height && tag.top < box.bottom) {
        const height = Math.min(box.height, Math.max(above, below));
        Object.assign(panel.style, { minHeight: 0, height: `${height}px` });
        if (above > below) panel.style.translate = `0 ${top.bottom - panel.getBoundingClientRect().top}px`;
      }
    }
    panel.scrollTop = scrolled;
    this.markOverflow();
  }

  /* Scroll bars are often invisible, so say it when there is more. */
  markOverflow() {
    const { panel } = this;
    panel.toggleAttribute("data-more", panel.scrollHeight - panel.scrollTop > panel.clientHeight + 8);
  }

  listenToBar() {
    const { root, form, fields } = this;
    for (const own of [form, root.querySelector(".sd-editor")]) own.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", (event) => {
      this.pin(null, { refilter: true });
      this.remember();
      if (event.target === fields.text) (this.isPage ? window : root).scrollTo(0, 0);
    });
    fields.unfold.addEventListener("click", () => {
      fields.unfold.ariaExpanded = String(fields.unfold.ariaExpanded !== "true");
      this.pin(null); // There is no room for the panel as well.
    });
    fields.previous.addEventListener("click", () => this.step(-1));
    fields.next.addEventListener("click", () => this.step(1));
    fields.help.addEventListener("click", () => root.querySelector(".sd-help").showModal());
  }

  listenToPointer() {
    const { root, panel } = this;
    const focused = () => this.targets.get(root.querySelector(".sd-tag:focus-visible"));
    // Not pointerover, which also fires when a key scrolls the text under a resting pointer. A finger does not hover.
    root.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch" && !panel.contains(event.target)) this.preview(this.targets.get(event.target) ?? focused());
    });
    root.addEventListener("mouseleave", () => this.preview(focused()));
    root.addEventListener("focusin", (event) => panel.contains(event.target) || this.preview(this.targets.get(event.target)));
    root.addEventListener("focusout", (event) => {
      // Moving a corrected tag takes its focus too, while nothing is lit.
      if (this.lit && !panel.contains(event.relatedTarget)) this.preview(null);
    });
    root.addEventListener("click", (event) => {
      const relation = this.targets.get(event.target);
      // While a relation is being corrected, a connective is just words to select.
      if (!relation || (this.editor?.isOn && event.target !== relation.tag)) return;
      this.pin(relation === this.pinned ? null : relation);
      if (this.editor?.isOn) this.scrollClear(relation.tag.getBoundingClientRect());
    });
    panel.addEventListener("scroll", () => this.markOverflow());
    panel.querySelector(".sd-close").addEventListener("click", () => {
      (this.pinned?.tag ?? root).focus({ preventScroll: true });
      this.pin(null);
    });
  }

  listenToKeys() {
    const onKey = (event) => {
      if (event.altKey || this.root.querySelector(".sd-help").open || !(this.editor?.onKey(event) || this.onKey(event))) return;
      // A notebook has its own uses for these keys.
      event.preventDefault();
      event.stopPropagation();
    };
    // Jupyter stops the arrow keys on their way down from the window.
    if (this.isPage) return window.addEventListener("keydown", onKey, true);
    this.root.addEventListener("focusin", () => window.addEventListener("keydown", onKey, true));
    this.root.addEventListener("focusout", () => window.removeEventListener("keydown", onKey, true));
  }

  /* Returns whether the key was ours. */
  onKey({ key, target, ctrlKey, metaKey }) {
    const from = this.targets.get(target);
    if (ctrlKey || metaKey) {
      if (key === "a") this.root.removeAttribute("data-copies-panel");
      return false;
    }
    if (key === "Escape") {
      this.pin(null);
      return false;
    }
    if (["n", "p"].includes(key.toLowerCase()) && !target.matches("select")) {
      this.last = from ?? this.last;
      this.step(key.toLowerCase() === "n" ? 1 : -1);
    } else if (from && (key === "Enter" || key === " ")) {
      from.tag.click();
    } else {
      const column = this.relations.filter((relation) => relation.column === from?.column && !relation.tag.hidden);
      const here = column.indexOf(from);
      const place = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: column.length - 1 }[key];
      if (!from || place === undefined) return false;
      const next = column[place] ?? from;
      if (this.editor?.isOn && this.pinned) this.pin(next);
      this.reveal(next);
      this.preview(next);
    }
    return true;
  }

  listenToCopying() {
    const { root, panel } = this;
    // A selection stays where it starts: in the panel, or in one column.
    root.addEventListener("pointerdown", (event) => {
      root.toggleAttribute("data-copies-panel", panel.contains(event.target));
      const cell = event.target.closest(".sd-cell");
      if (!cell || event.shiftKey || root.hasAttribute("data-copies-gold") === Boolean(cell.nextElementSibling)) return;
      root.toggleAttribute("data-copies-gold");
      getSelection().removeAllRanges(); // Or Firefox would drag the old selection.
    });
    // As HTML, a copy would bring each tag along as an empty box.
    (this.isPage ? document : root).addEventListener("copy", (event) => {
      const selection = getSelection();
      if (selection.isCollapsed || !(this.isPage || [selection.anchorNode, selection.focusNode].every((end) => root.contains(end)))) return;
      event.clipboardData.setData("text/plain", String(selection));
      event.preventDefault();
    });
  }
}

// A notebook holds many views, each with its own copy of this script.
for (const root of document.querySelectorAll(".spacy-discourse")) root.view ??= new View(root);
