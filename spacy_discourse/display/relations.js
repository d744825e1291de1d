/* The documents and their relations. Offsets here count UTF-16 units, as strings and the DOM do. */

const PARTS = ["connective", "arg1", "arg2"];
const PART_NAMES = { connective: "the connective", arg1: "Arg1", arg2: "Arg2" };

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/* The first index at which `test` holds, given that it then holds for all later ones. */
function firstIndex(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle], middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/* A browser may refuse storage, or have none left. */
function load(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/* One copy of a document's text, as <span>s that no edge of a part crosses. */
class Pieces {
  constructor(spans) {
    this.spans = spans;
    this.starts = [0];
    for (const span of spans) this.starts.push(this.starts.at(-1) + span.textContent.length);
  }

  indexAt(offset) {
    return firstIndex(this.starts, (start) => start >= offset);
  }

  between([start, end]) {
    return this.spans.slice(this.indexAt(start), this.indexAt(end));
  }

  cut(offset) {
    const index = this.indexAt(offset);
    if (this.starts[index] === offset || index > this.spans.length) return;
    const head = this.spans[index - 1];
    const tail = element("span", "", head.firstChild.splitText(offset - this.starts[index - 1]));
    head.after(tail);
    this.spans.splice(index, 0, tail);
    this.starts.splice(index, 0, offset);
  }

  /* From a place in the DOM, which may be a tag or lie outside the text. */
  offsetOf(node, offset) {
    const place = new Range();
    place.setStart(node, offset);
    const next = firstIndex(this.spans, (span) => place.comparePoint(span.firstChild ?? span, 0) >= 0);
    return node === this.spans[next - 1]?.firstChild ? this.starts[next - 1] + offset : this.starts[next];
  }

  range([start, end]) {
    const [first, last] = [this.indexAt(start + 1) - 1, this.indexAt(end) - 1];
    const range = new Range();
    range.setStart(this.spans[first].firstChild, start - this.starts[first]);
    range.setEnd(this.spans[last].firstChild, end - this.starts[last]);
    return range;
  }
}

/* `record` is the relation as it stands, and null once it is deleted. An added one has no `original`. */
class Relation {
  constructor(text, column, record, tag) {
    Object.assign(this, { text, column, tag, record, original: record, verdict: tag.dataset.verdict, position: 0 });
    // Itself and its gold or predicted counterpart, gold first; and those of them that reach the least score.
    this.group = this.standing = [this];
    this.locate();
  }

  get isCorrected() {
    return this.record !== this.original;
  }

  get label() {
    return this.text.labels.senses[this.record.senses[0] ?? this.record.type];
  }

  /* Rounded as it is shown, or "≥ 0.15" would hide a relation that says 0.15. */
  get score() {
    return this.record.score === null ? null : Number(this.record.score.toFixed(2));
  }

  /* "A.B.C" is filed under A, A.B and A.B.C. */
  get levels() {
    return this.record.senses.flatMap((sense) => sense.split(".").map((_, depth, all) => all.slice(0, depth + 1).join(".")));
  }

  /* As in core/lookup.py, but found here so that it follows corrections. */
  get attribution() {
    const held = [...this.record.connective, ...this.record.arg2];
    const has = ({ record }, offset) => record.arg2.some(([start, end]) => start <= offset && offset < end);
    const size = ({ record }) => record.arg2.reduce((sum, [start, end]) => sum + end - start, 0);
    return this.text.relations
      .filter((other) => other !== this && other.column === this.column && other.record?.type === this.text.labels.attribution)
      .filter((other) => held.length && held.every(([start, end]) => has(other, start) && has(other, end - 1)))
      .sort((one, other) => size(one) - size(other))[0];
  }

  runs(name) {
    return this.record[name].map((span) => this.text.columns[this.column].between(span)).filter((run) => run.length);
  }

  words(name) {
    return this.text.words(this.record[name]);
  }

  /* A deleted relation keeps its position, so that "next" goes on from there. */
  locate() {
    const { connective, arg1, arg2 } = this.record ?? {};
    if (this.record) this.position = (connective[0] ?? arg2[0] ?? arg1[0] ?? [0])[0];
  }

  /* Redraw the tag as html.py would. */
  update(record) {
    this.record = record;
    this.locate();
    if (!record) return this.tag.remove();
    for (const offset of PARTS.flatMap((name) => record[name].flat())) this.text.columns[0].cut(offset);
    const [connective, arg1, arg2] = PARTS.map((name) => this.runs(name)[0]);
    this.tag.className = `sd-tag sd-${this.label.class}`;
    this.tag.dataset.label = this.label.text;
    this.tag.ariaLabel = [...new Set([record.type, ...record.senses])].join(" ");
    this.tag.toggleAttribute("data-connective", Boolean(connective));
    this.tag.toggleAttribute("data-corrected", this.isCorrected);
    if (connective) connective.at(-1).after(this.tag);
    else (arg2 ?? arg1 ?? this.text.columns[0].spans)[0].before(this.tag);
  }
}

function byPosition(one, other) {
  return one.text.index - other.text.index || one.position - other.position || one.column - other.column;
}

class ParsedText {
  constructor(section, index, labels) {
    const { text, head, columns } = JSON.parse(section.querySelector("script").textContent);
    Object.assign(this, { section, index, labels, head, string: text });
    // Files count an emoji as one character, and strings here as two.
    this.pairs = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map((found) => found.index);
    const toUnits = (offset) => offset + firstIndex(this.pairs, (pair, before) => pair - before >= offset);
    const inColumn = (column, selector) => [...section.querySelectorAll(`.sd-row > :nth-child(${column + 1}) ${selector}`)];
    this.columns = columns.map((_, column) => new Pieces(inColumn(column, "span")));
    this.relations = columns.flatMap((records, column) =>
      inColumn(column, ".sd-tag").map((tag) => {
        const record = records[tag.dataset.index];
        for (const name of PARTS) record[name] = record[name].map((span) => span.map(toUnits));
        return new Relation(this, column, record, tag);
      }),
    );
    const groups = new Map();
    for (const relation of this.relations.filter(({ tag }) => tag.dataset.pair)) {
      groups.set(relation.tag.dataset.pair, (relation.group = groups.get(relation.tag.dataset.pair) ?? []));
      relation.group.push(relation);
    }
  }

  words(spans) {
    return spans.map((span) => this.string.slice(...span)).join(" … ");
  }

  /* A line of JSONL. The id, meta and layers stay the JSON that they came as, since parsing it would round long numbers. */
  toLine() {
    const toCharacters = (offset) => offset - firstIndex(this.pairs, (pair) => pair >= offset);
    const part = (spans) => ({ text: this.words(spans), spans: spans.map((span) => span.map(toCharacters)) });
    const kept = this.relations.filter(({ record }) => record).sort(byPosition);
    const relations = kept.map(({ record }) => ({
      type: record.type,
      sense: record.senses[0] ?? null,
      ...record,
      ...Object.fromEntries(PARTS.map((name) => [name, part(record[name])])),
    }));
    const line = `${this.head.slice(0, -1)}, ${JSON.stringify({ text: this.string, relations }).slice(1)}`;
    // JSON allows these raw, but some readers would end the line there.
    return `${line.replace(/[\x85\u2028\u2029]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
  }
}
