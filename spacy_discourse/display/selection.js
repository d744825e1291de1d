/* The words that the user has selected, by dragging, by tapping or by keys. A span is [start, end]. */

const WORDS_A_LINE = 10;
// Scripts without case may have no spaces either, so any place in them will do.
const WORD_PART = /^[\p{LC}\p{N}\p{M}]{2}$/u;

/* Without whitespace at its edges, and with the rest of any word that it cuts. */
function tidied(string, [start, end]) {
  const cutsWord = (offset) => offset > 0 && WORD_PART.test(string.slice(offset - 1, offset + 1));
  while (start < end && /\s/.test(string[start])) start++;
  while (start < end && /\s/.test(string[end - 1])) end--;
  if (start === end) return null;
  while (cutsWord(start)) start--;
  while (cutsWord(end)) end++;
  return [start, end];
}

/* The word at the offset, or else the nearest one in that direction. */
function wordFrom(text, offset, direction) {
  text.segments ??= new Intl.Segmenter(undefined, { granularity: "word" }).segment(text.string);
  for (let found; (found = text.segments.containing(offset)); ) {
    const span = [found.index, found.index + found.segment.length];
    if (found.isWordLike) return span;
    offset = direction > 0 ? span[1] : span[0] - 1;
  }
  return null;
}

class WordSelection {
  constructor(texts, onChange) {
    Object.assign(this, { texts, onChange });
    document.addEventListener("selectionchange", () => this.read());
    // Pressing a button may drop the browser's selection, so ours goes only when the text is touched.
    for (const text of texts) {
      text.section.tabIndex = -1;
      text.section.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && this.forget());
      text.section.addEventListener("click", (event) => {
        if (this.tapsWords && this.pointer !== "mouse" && event.target.matches("span")) this.tap(text, event);
        else this.cursor = null;
      });
    }
    document.addEventListener("pointerdown", (event) => (this.pointer = event.pointerType), true);
  }

  /* {text, span}, or null. One that runs on into the next document ends with its own. */
  read() {
    const selection = getSelection();
    if (selection.rangeCount && !selection.isCollapsed) {
      const [first, last] = [0, selection.rangeCount - 1].map((index) => selection.getRangeAt(index));
      const text = this.texts.find(({ section }) => section.contains(first.startContainer));
      const edges = [[first.startContainer, first.startOffset], [last.endContainer, last.endOffset]];
      const span = text && tidied(text.string, edges.map((edge) => text.columns[0].offsetOf(...edge)));
      this.current = span && { text, span };
      this.onChange();
    }
    return this.current ?? null;
  }

  forget() {
    this.current = this.cursor = null;
    this.onChange();
  }

  clear() {
    getSelection().removeAllRanges();
    this.forget();
  }

  /* From the word `anchor` to the word `head`. Returns where `head` is on the screen. */
  select(text, anchor, head) {
    this.cursor = { text, anchor, head };
    getSelection().removeAllRanges();
    getSelection().addRange(text.columns[0].range([Math.min(anchor[0], head[0]), Math.max(anchor[1], head[1])]));
    this.read();
    return text.columns[0].range(head).getBoundingClientRect();
  }

  /* One tap selects a word, and the next one all that lies between. */
  tap(text, { clientX, clientY }) {
    const caret = document.caretPositionFromPoint?.(clientX, clientY);
    const range = caret ? null : document.caretRangeFromPoint(clientX, clientY); // Safari's.
    const [node, offset] = caret ? [caret.offsetNode, caret.offset] : [range.startContainer, range.startOffset];
    // The right half of a last letter gives the place after the word.
    const at = text.columns[0].offsetOf(node, offset);
    const word = wordFrom(text, Math.min(at, text.string.length - 1), -1) ?? wordFrom(text, at, 1);
    if (!word) return;
    const isSecond = this.cursor?.text === text && this.cursor.anchor === this.cursor.head;
    this.select(text, isSecond ? this.cursor.anchor : word, word);
  }

  start(text, offset) {
    const word = wordFrom(text, offset, 1);
    text.section.focus({ preventScroll: true });
    return word && this.select(text, word, word);
  }

  /* Returns where the selection's moving end is, or nothing if this is no key of ours. */
  onKey({ key, shiftKey, target }) {
    const steps = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: WORDS_A_LINE, ArrowUp: -WORDS_A_LINE }[key];
    if (!steps || target !== this.cursor?.text.section) return null;
    let { text, anchor, head } = this.cursor;
    for (let step = 0; step < Math.abs(steps); step++) head = wordFrom(text, steps > 0 ? head[1] : head[0] - 1, steps) ?? head;
    return this.select(text, shiftKey ? anchor : head, head);
  }
}
