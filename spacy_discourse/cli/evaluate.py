"""`evaluate`: parse a corpus's texts, and score the result against its relations."""

import argparse
import json
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..cascade.reading import SYNTAXES
from ..cascade.training.corpus import best_syntax, corpus_docs, has_benepar
from ..core.document import Document
from ..core.errors import file_error
from ..core.relation import get_records
from ..core.tables import TABLE_FORMATS, Table, render_tables
from ..display.html import render_documents
from ..evaluation.discourse import breakdown
from ..evaluation.discourse.conll16 import LEVELS, score_documents
from ..evaluation.discourse.overlap import overlap_scores, overlap_table
from ..evaluation.discourse.summary import summarize, true_relations
from ..io.files import atomic_path
from ..pipeline.base import RelationPipe
from ..pipeline.loading import load_pipeline
from ..runner.output import Writer
from ..runner.parsing import parse_text
from .corpus_arguments import add_corpus_arguments, read_chosen
from .file_arguments import add_force_argument, guard


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a GUM checkout, or a corpus in any other format")
    add_corpus_arguments(parser, split="dev")
    group = parser.add_argument_group("the parser")
    group.add_argument(
        "--pipeline",
        metavar="NAME",
        help="default: the small one of the weights' language, like en_core_web_sm, else a blank one",
    )
    group.add_argument(
        "--model",
        metavar="WEIGHTS",
        help="a folder or the name of installed weights (default: the bundled ones)",
    )
    group.add_argument("--neural", action="store_true", help="use the neural parser")
    group.add_argument(
        "--scheme", metavar="NAME", help="gum: follow GDTB's types and spans, to compare on GUM"
    )
    group.add_argument("--benepar", metavar="MODEL", help="take trees from this benepar model")
    group.add_argument(
        "--syntax",
        choices=SYNTAXES,
        help="ud is the corpus's own dependencies, and benepar without --benepar its own trees "
        "(default: what the pipeline gives)",
    )
    group.add_argument(
        "--gold-tokens", action="store_true", help="start from the corpus's tokens and sentences"
    )
    group.add_argument(
        "--senses-only",
        action="store_true",
        help="score the senses for the gold arguments: the shared task's supplementary track",
    )
    group = parser.add_argument_group("output")
    group.add_argument(
        "--level", type=int, choices=LEVELS, default=2, help="of senses in Table 8 (default: 2)"
    )
    group.add_argument(
        "--details", action="store_true", help="add recall by kind and distance, and calibration"
    )
    group.add_argument(
        "--format", choices=TABLE_FORMATS, default="text", help="of the tables (default: text)"
    )
    group.add_argument("--json", action="store_true", help="print the figures as JSON")
    group.add_argument(
        "--html", type=Path, metavar="FILE", help="write a page with gold beside the prediction"
    )
    group.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write the prediction, as JSONL or by its extension"
    )
    add_force_argument(group.add_argument)


def run(args: argparse.Namespace) -> None:
    writer = Writer.choose(args.output, None, "jsonl")
    guard(args, args.output)
    guard(args, args.html)
    gold = read_chosen(args.corpus, args)
    if not any(document.relations for document in gold):
        raise file_error(args.corpus, "there are no discourse relations in it to score against")
    config = {"syntax": "dependency" if args.syntax == "ud" else args.syntax} if args.syntax else {}
    nlp = load_pipeline(
        args.pipeline,
        neural=args.neural,
        model=args.model,
        benepar=args.benepar,
        config=config | ({"scheme": args.scheme} if args.scheme else {}),
        with_words=False,
    )
    system = _predict(args, nlp, gold)
    if args.output:
        writer.write(system, args.output)
    if args.html:
        with atomic_path(args.html) as page:
            page.write_text(render_documents(system, gold=gold), encoding="utf-8")
    summary, scores = summarize(gold, system), score_documents(gold, system, level=args.level)
    overlap = overlap_scores(gold, system)
    if args.json:
        ours = {name: figures._asdict() for name, figures in overlap.items()}
        print(json.dumps({**summary, "table8": scores.to_json(), "word_overlap": ours}))
        return
    tables = [scores.table(), _summary_table(summary), overlap_table(overlap)]
    if args.details:
        details = (
            breakdown.recall_by_kind,
            breakdown.recall_by_distance,
            breakdown.precision_by_threshold,
            breakdown.calibration,
        )
        tables += [table(gold, system) for table in details]
    print(render_tables(tables, args.format))


def _predict(args: argparse.Namespace, nlp: Language, gold: list[Document]) -> list[Document]:
    syntax = args.syntax or best_syntax(nlp)
    uses_own_syntax = syntax == "ud" or (syntax == "benepar" and not has_benepar(nlp))
    if not (uses_own_syntax or args.gold_tokens or args.senses_only):
        texts = tqdm(gold, desc="parsing", unit="doc", disable=None)
        return [Document(d.id, d.text, parse_text(nlp, d.text), d.meta) for d in texts]
    parsers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RelationPipe)]
    docs = corpus_docs(gold, syntax, nlp, args.gold_tokens)
    if not args.senses_only:
        for parser in parsers:
            docs = list(parser.pipe(docs))
        found = [get_records(doc) or [] for doc in docs]
    else:
        found = parsers[-1].classify_senses(docs, [true_relations(document.relations) for document in gold])
    return [Document(d.id, d.text, records, d.meta) for d, records in zip(gold, found, strict=True)]


def _summary_table(summary: dict[str, float]) -> Table:
    title = "Summary: F1 on letters and digits, senses at level 2 (%)"
    return Table(["Measure", "F1"], [[name, figure] for name, figure in summary.items()], title, digits=1)
