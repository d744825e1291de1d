/* Reading the documents and their relations back from the markup. */

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/* "A.B.C" is filed under A, A.B and A.B.C. */
function senseLevels(sense) {
  return sense.split(".").map((_, depth, parts) => parts.slice(0, depth + 1).join("."));
}

/* A relation for each tag. Its parts are runs of pieces, written "3-5 8-9" in the tag. */
function readColumn(section, column) {
  const cells = `.sd-row > :nth-child(${column + 1})`;
  const pieces = [...section.querySelectorAll(`${cells} span`)];
  const runs = (written) => (written?.split(" ") ?? []).map((run) => run.split("-").map(Number));
  return [...section.querySelectorAll(`${cells} .sd-tag`)].map((tag) => {
    const { type, senses, score, verdict } = tag.dataset;
    const part = (name) => runs(tag.dataset[name]).map((run) => pieces.slice(...run));
    return {
      tag,
      section,
      column,
      type,
      verdict,
      part,
      connective: part("connective").flat(),
      senses: senses?.split("|") ?? [],
      levels: senses?.split("|").flatMap(senseLevels) ?? [],
      // Rounded as it is shown, or "≥ 0.15" would hide a relation that says 0.15.
      score: score === undefined ? null : Number(Number(score).toFixed(2)),
      senseClass: tag.classList[1],
    };
  });
}

/* A relation's `group` is itself and its gold or predicted counterpart, gold first. */
function readText(section, index, sections) {
  const columns = Array.from({ length: section.dataset.columns }, (_, column) => readColumn(section, column));
  const pairs = new Map();
  for (const relation of columns.flat()) {
    const pair = relation.tag.dataset.pair ?? relation;
    pairs.set(pair, (relation.group = pairs.get(pair) ?? []));
    relation.group.push(relation);
  }
  if (sections.length > 1 && !section.querySelector(".sd-title")) {
    section.querySelector(".sd-header").prepend(element("h2", "sd-title", `Document ${index + 1}`));
  }
  return { section, name: section.querySelector(".sd-title")?.textContent, relations: columns.flat() };
}
