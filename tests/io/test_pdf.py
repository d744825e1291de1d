"""PDFs, made here from lines and their places."""

import pytest

HEAD = (72, 760, "Harbour Board annual report", 9)
PICTURE = "q 400 0 0 600 72 72 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
PASSWORD = (
    f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"
)


def lines(*texts, top=700, left=72, size=11):
    return [(left, top - 14 * number, text, size) for number, text in enumerate(texts)]


def pdf(*pages, trailer=""):
    """Each page is a list of (left, base, text, size), or else its drawing commands."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        if not isinstance(page, str):
            page = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, text, size in page)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources {font} "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table += f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>"
    return f"{body}{table}\nstartxref\n{len(body)}\n%%EOF"


@pytest.fixture
def paragraphs(parse, write):
    return lambda *pages: parse(write("a.pdf", pdf(*pages))).documents[0]["text"].split("\n\n")


def test_a_paragraph_runs_on_past_footnote_page_number_and_running_head(parse, write):
    first = [
        HEAD,
        (72, 725, "Causes", 16),
        *lines("The long-term plan was dropped. The old", "crane was taken down"),
    ]
    first += [(72, 90, "1 It dated from 1950.", 8), (300, 40, "Page 1 of 2", 9)]
    second = [
        HEAD,
        *lines("last year be-", "cause its base had rusted. No long-", "term harm was done."),
        (300, 40, "2", 9),
    ]
    (document,) = parse(write("a.pdf", pdf(first, second))).documents
    assert document["text"].split("\n\n") == [
        "Causes",
        "The long-term plan was dropped. The old crane was taken down last year because its base had rusted. "
        "No long-term harm was done.",
        "1 It dated from 1950.",
    ]
    (row,) = (row for row in parse("a.pdf", format="csv").rows if row["connective"] == "because")
    assert (row["section"], row["location"], row["cause"]) == ("Causes", "2", "its base had rusted")


def test_space_an_indent_or_a_short_line_ends_a_paragraph_and_a_column_does_not(paragraphs):
    page = lines("The tide was high and the wind", "was strong.", "The ferry stayed in port all day.")
    page += [(90, 658, "The buses ran as they do on", 11), *lines("any other day of the week.", top=644)]
    page += [*lines("Nobody was hurt, and all of the", top=610), *lines("boats came home.", left=320)]
    assert paragraphs(page) == [
        "The tide was high and the wind was strong.",
        "The ferry stayed in port all day.",
        "The buses ran as they do on any other day of the week.",
        "Nobody was hurt, and all of the boats came home.",
    ]


def test_a_forms_own_words_are_no_running_head(paragraphs):
    pages = [
        [(72, 720, f"Case {n}", 14), *lines(f"Pump {n} stopped because its", "seal was worn.", top=690)]
        for n in "123"
    ]
    assert paragraphs(*pages) == [
        t for n in "123" for t in (f"Case {n}", f"Pump {n} stopped because its seal was worn.")
    ]


def test_a_scanned_page_is_named_and_no_relation_reaches_across_it(parse, write):
    pages = [lines("The checks ran all night."), lines("However, nobody found the leak.")]
    assert parse(write("whole.pdf", pdf(*pages))).documents[0]["relations"]
    result = parse(write("a.pdf", pdf(pages[0], PICTURE, pages[1])))
    assert "a.pdf: there is a picture but no text on page 2" in result.err
    assert result.documents[0]["relations"] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(pdf(PICTURE), "may be a scan"), (pdf(lines("Hello."), trailer=PASSWORD), "locked with a password")],
    ids=["scan", "locked"],
)
def test_a_pdf_that_gives_no_text_says_why(parse, write, content, cause):
    result = parse(write("a.pdf", content))
    assert result.status == 2 and result.err.startswith("error: a.pdf: ") and cause in result.err
