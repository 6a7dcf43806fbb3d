"""The codes that findings can have, read off the source, and those that the docs explain.

A code reaches its finding through tuples, tables, helpers and variables, so no flow is followed.
In a file that handles findings, every string that looks like a code counts as one, unless its place
or NOT_CODES says otherwise.
"""

import ast
import re

# By file, so that a word with another use in one of them may still be a code elsewhere.
NOT_CODES = {
    "_checks/collector.py": "failed ok",
    "_checks/comparison.py": "differ differs dropped falling inserted",
    "_checks/discovery.py": "site-packages",
    "_checks/entry.py": "author keywords name terms",
    "_checks/entry_keywords.py": """
        allocated allocating base bref changed cofr cons core dead done dumb dupe easy eigen fini
        frac full hard hear huge less look more mult new nice nonn obsc part probation recycled
        sign tabf tabl uned unkn walk word""",
    "_checks/entry_style.py": "cons tabf tabl",
    "_checks/verify_formula.py": "b-file ended fails holds tabl undecided undefined untested",
    "_formats/example_rows.py": "falling rising tabf tabl",
    "_checks/formulas/lines.py": "unread",
    "_checks/formulas/remarks.py": "fail fails formula hold holds unread",
    "_checks/programs/attempts.py": """
        array cofr cons falling filter rising row stream tabf tabl term triangle""",
    "_checks/programs/python.py": "exec ignore it program stream",
    "_checks/programs/results.py": "not-run",
    "_checks/programs/run.py": "failed not-run oeisgen-",
    "_checks/programs/trial.py": "agrees differs failed not-run",
    "_checks/report.py": """
        agrees code compared differs failed fails files findings formulas good holds line message
        path programs sequence severity summary""",
    "_formats/entry_programs.py": "pto unknown",
    "_cli/app.py": "interrupted",
    "_formats/dumps.py": "names stripped",
    "_formats/columns.py": "index",
    "_formats/entry.py": """
        author comment example ext formula id internal keyword link maple mathematica name number
        program reference xref""",
    "_formats/entry_draft.py": """
        author comment cross-reference crossref data example extension formula keyword link maple
        mathematica name offset prog program reference status term""",
    "_formats/entry_json.py": "count data id json number time",
    "_formats/entry_page.py": "page",
    "_formats/entry_reader.py": "draft fenced internal json page",
    "_formats/pandas_series.py": "name pandas",
    "_formats/text.py": "replace surrogateescape",
    "_library/wishes.py": "term",
    "_runs/fingerprint.py": "global import module",
    "_checks/verify.py": "agree indexing",
}
_HANDLES_FINDINGS = re.compile(
    r"import .*\b(Remark|Severity|Collector)\b|of_failure|Finding\(|_replace\(.*code="
)
_CALLS_WITHOUT_CODES = {"counted", "decode", "encode", "open", "startswith", "endswith"}


def codes_in(sources):
    """For each code, the files that have it. `sources` maps a file's name to its text."""
    files = {}
    for name, source in sources.items():
        tree = ast.parse(source)
        words = set(_words_before_messages(tree))
        if name.startswith(("_checks/", "_formats/")) or _HANDLES_FINDINGS.search(source):
            words |= set(_words(tree))
        words -= set(NOT_CODES.get(name, "").split())
        words |= set(re.findall(r'"(?:error|warning)",\s+"([a-z-]+)",', source))
        for code in words - {"error", "warning"}:
            files.setdefault(code, set()).add(name)
    return files


def _is_word(node):
    return isinstance(node, ast.Constant) and re.fullmatch("'[a-z][a-z0-9-]+'", repr(node.value))


def _words_before_messages(tree):
    """A helper may return a code and a message without knowing of findings."""
    for node in ast.walk(tree):
        match node:
            case ast.Return(ast.Tuple([code, _])) | ast.Yield(ast.Tuple([code, _])):
                if _is_word(code):
                    yield code.value


def _words(node):
    """A code that is put together, as f"style-{topic}" is, comes as "style-"."""
    match node:
        case ast.Compare() | ast.FormattedValue():
            return
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _CALLS_WITHOUT_CODES:
            return
        case ast.Subscript():
            yield from _words(node.value)
        case _ if _is_word(node):
            yield node.value
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _words(child)


def tabled_codes(findings_page):
    """Only a table's first column counts: prose has words such as `offset` for other reasons."""
    first_cells = re.findall(r"^\|([^|]*)", findings_page, re.M)
    return set(re.findall("`(.*?)`", "".join(first_cells)))
