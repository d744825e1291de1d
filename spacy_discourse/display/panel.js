/* The panel that spells out the lit relation. */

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
  const text = (name) => relation.part(name).map((run) => run.map((piece) => piece.textContent).join("")).join(" … ");
  const { inserted, roles } = relation.tag.dataset;
  const notes = [
    relation.senses.includes(relation.type) ? "" : relation.type,
    text("connective") && `“${text("connective")}”`,
    inserted && `[${inserted}]`,
    relation.score !== null && `score ${relation.score.toFixed(2)}`,
  ];
  const side = relation.verdict ? [element("b", "", ["Gold", "Predicted"][relation.column]), " "] : [];
  const sense = element("b", `sd-key ${relation.senseClass}`, relation.senses.join(" + ") || "No sense");
  const described = element("div", "", element("p", "", ...side, sense, " ", element("small", "", notes.filter(Boolean).join(" · "))));
  ["Arg1", "Arg2"].forEach((label, index) => {
    const name = label.toLowerCase();
    const role = roles ? [" ", element("i", "sd-role", roles.split(" ")[index])] : [];
    const words = Object.assign(element("div", "", text(name)), { dir: "auto" });
    described.append(element("div", "sd-label", element("b", `sd-${name}`, label), ...role), " ", words, " ");
  });
  described.style.setProperty("--column", relation.column + 1);
  return described;
}

function fillPanel(panel, relation) {
  const badge = relation?.verdict ? [verdictBadge(relation)] : [];
  panel.querySelector(".sd-chosen").replaceChildren(...badge, ...(relation?.standing ?? []).map(describe));
  panel.scrollTop = 0;
}

/* The panel grows with the arguments. If it would cover their tag, it takes the roomier side of it. */
function placePanel(panel, relation) {
  const scrolled = panel.scrollTop;
  panel.removeAttribute("style");
  if (relation) {
    const header = relation.section.querySelector(".sd-header");
    const [box, tag, top] = [panel, relation.tag, header].map((part) => part.getBoundingClientRect());
    const [above, below] = [tag.top - top.bottom - tag.height, box.bottom - tag.bottom - tag.height / 2];
    if (below < box.height && tag.top < box.bottom) {
      const height = Math.min(box.height, Math.max(above, below));
      Object.assign(panel.style, { minHeight: 0, height: `${height}px` });
      if (above > below) panel.style.translate = `0 ${top.bottom - panel.getBoundingClientRect().top}px`;
    }
  }
  panel.scrollTop = scrolled;
  markOverflow(panel);
}

/* Scroll bars are often invisible, so say it when there is more. */
function markOverflow(panel) {
  panel.toggleAttribute("data-more", panel.scrollHeight - panel.scrollTop > panel.clientHeight + 8);
}
