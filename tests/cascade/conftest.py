import pytest
import spacy
from cascade_helpers import CORPUS, with_parser

from spacy_discourse import read_corpus


@pytest.fixture(scope="session")
def blank():
    return with_parser(spacy.blank("en"))


@pytest.fixture(scope="session")
def small():
    return with_parser(spacy.load("en_core_web_sm"))


@pytest.fixture(params=["blank", "small"])
def nlp(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def texts():
    return [document.text for document in read_corpus(CORPUS)]
