"""`train --teacher FOLDER --unlabelled PATH`: more to learn from, for either parser."""

import argparse
import sys

import spacy
from tqdm import tqdm

from ..core.document import Document
from ..core.errors import DiscourseError, import_extra
from ..core.text import clean
from ..io.inputs import DocumentStream, find_sources
from ..io.texts.prose import MarkedUp
from ..io.texts.source import InputOptions
from ..runner.parsing import cut
from ..weights.folders import find_weights

PASSAGE_CHARACTERS = 20_000


def add_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--teacher",
        metavar="MODEL",
        help="neural weights that label the --unlabelled text: a folder, or a name like english",
    )
    group.add_argument(
        "--unlabelled",
        action="append",
        metavar="PATH",
        help="plain text of your domain, in any file or folder that `parse` reads; may be repeated",
    )


def teacher_labelled(args: argparse.Namespace) -> list[Document]:
    """The unlabelled texts with the teacher's labels; none without these flags."""
    if (args.teacher is None) != (args.unlabelled is None):
        raise DiscourseError("--teacher and --unlabelled go together")
    if args.teacher is None:
        return []
    import_extra("tokenizers", "neural")
    from ..neural.parser import NeuralParser
    from ..neural.teaching import teach
    from ..neural.weights import Weights

    teacher = NeuralParser(Weights.from_folder(find_weights("neural", args.teacher)), 0, args.language)
    sources = find_sources(args.unlabelled, _refuse)
    passages = [
        Document(f"{document.id}:{piece.start}", piece.text, meta=document.meta)
        for document in DocumentStream(sources, InputOptions(), _refuse)
        for piece in cut(
            clean(document.prose if isinstance(document, MarkedUp) else document.text).text,
            PASSAGE_CHARACTERS,
            0,
        )
    ]
    nlp = spacy.blank(args.language)
    silver = [teach(teacher, passage, nlp) for passage in tqdm(passages, desc="labelling", disable=None)]
    if not (count := sum(len(document.relations) for document in silver)):
        raise DiscourseError(f"the teacher found no relation in {', '.join(args.unlabelled)}")
    print(f"the teacher labelled {count:,} relations in {len(silver):,} passages", file=sys.stderr)
    return silver


def _refuse(error: DiscourseError | str) -> None:
    raise DiscourseError(str(error))
