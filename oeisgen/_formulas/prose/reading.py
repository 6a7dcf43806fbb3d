"""A line as claims and definitions: where each begins, and what the words between them do."""

from collections.abc import Callable

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Formula, Topic
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.prose.draft import Draft
from oeisgen._formulas.prose.explanations import read_explanation
from oeisgen._formulas.prose.fillers import ASSERTS_IN_WORDS, read_filler, read_remark
from oeisgen._formulas.prose.generating import ROW_OR_COLUMN, read_generating_label
from oeisgen._formulas.prose.phrases import read_set_phrase
from oeisgen._formulas.prose.scopes import Statement
from oeisgen._formulas.prose.statements import CASE_WORDS, OTHERWISE, RANGE_WORDS, read_statement
from oeisgen._formulas.prose.table_lines import read_table_line
from oeisgen._formulas.prose.trimming import trimmed
from oeisgen._formulas.syntax.conditions import condition
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.syntax.tokens import HopelessError
from oeisgen._formulas.tree import node

_DEFINING_WORDS = ("where", "with", "With", "let", "Let", "here", "Here", "Define", "define", "Set")
_OF_A_CONDITION = frozenset({"=", "<", ">", "<=", ">=", "odd", "even", "mod"})
_ALL_OF_SEVERAL = regex(r"(?:all|any) +[a-z](?:(?:, *| +and +)[a-z])+ *(?=[:.]|, +[aA]\w*\(|$)")
_EXCEPT = regex(r"[Ee]xcept(?: +(?:for|when|if|at|that))?")


def read_formula(text: str, topic: Topic, choices: Choices) -> Formula:
    """A sentence that is not understood is left out, and the first such is noted."""
    bare = trimmed(text, may_be_numbered=not choices.is_strict)
    if bare.has_aside:
        choices.guess("a remark in brackets is passed over")
    try:
        draft = Draft(Parser(bare.text, choices, topic.names), topic)
    except UnreadError as error:  # it is too long
        return Formula(unread=error)
    while draft.parser.next:
        try:
            if not any(step(draft) for step in _STEPS):
                _read_statement_or_remark(draft)
        except UnreadError as error:
            _give_up_sentence(draft, error)
    if bare.has_assertion:
        draft.note_unread(UnreadError(ASSERTS_IN_WORDS))
    return draft.finished()


def _read_statement_or_remark(draft: Draft) -> None:
    p, start = draft.parser, draft.parser.position
    try:
        read_statement(draft)
    except HopelessError:
        raise
    except UnreadError:
        end, p.position = p.position, start
        if not read_remark(draft):
            p.position = end
            raise


def _give_up_sentence(draft: Draft, error: UnreadError) -> None:
    draft.note_unread(error)
    draft.drop_sentence()
    p = draft.parser
    while p.next and (isinstance(error, HopelessError) or not _is_at_full_stop(p)):
        p.advance()


def _is_at_full_stop(p: Parser) -> bool:
    """That after a single letter may be of an abbreviation."""
    return p.next == "." and p.tokens[p.position + 1].is_spaced and len(p.ahead(-1)) != 1


def _read_punctuation(draft: Draft) -> bool:
    p = draft.parser
    if not (p.next in (".", ";", ",", ":", ")", "]", "}") or _opens_condition(p)):
        return False
    mark = p.advance()
    draft.is_adjacent = False
    if mark in (".", ";"):
        draft.part += 1
        draft.follows_on = draft.is_awaited = False
    if mark == ".":
        draft.sentence += 1
        draft.is_defining = False
    elif mark == ";" and p.choices.is_strict:
        draft.await_value_of(draft.topic.value)
    return True


def _opens_condition(p: Parser) -> bool:
    """As in "a(n) = n (n > 0)"."""
    return p.next in ("(", "[", "{") and p.is_aside() and not _OF_A_CONDITION.isdisjoint(p.group())


def _read_keyword(draft: Draft) -> bool:
    p = draft.parser
    if p.take(*_DEFINING_WORDS):
        draft.is_defining = True
        draft.is_awaited &= draft.is_labelled  # "where T(n,k) is ..." gives no value for a term
    elif p.take(*OTHERWISE):
        _note_otherwise(draft)
    elif p.next in ("except", "Except"):
        p.phrase(_EXCEPT)
        if p.ahead(1) == "(":  # except a(0) = 1
            read_statement(draft)
        else:
            _read_condition(draft, "unless")
    elif p.next in (*CASE_WORDS, *RANGE_WORDS) and not _is_call_of_if(draft):
        _read_condition(draft, p.advance().lower())
    elif p.take("then", "Then"):
        draft.is_awaited = True
        draft.is_defining = draft.follows_on = False
    else:
        return False
    return True


def _is_call_of_if(draft: Draft) -> bool:
    """As in "if(n > 0, n, 1)"."""
    p = draft.parser
    return p.next == "if" and p.ahead(1) == "(" and not draft.follows_on and "," in p.group(1)


def _note_otherwise(draft: Draft) -> None:
    """The word may come after its statement, as in "0 otherwise", or before it."""
    p, last = draft.parser, draft.items[-1] if draft.items else None
    ends_clause = p.next in ("", ".", ";", ",", "where", "with", "for", "and")
    begins_clause = p.ahead(-2) in (",", ";", ".")
    if isinstance(last, Statement) and ends_clause and not begins_clause:
        last.is_otherwise = True
    else:
        draft.is_otherwise = draft.is_awaited = True
        draft.follows_on = False


def _read_condition(draft: Draft, word: str) -> None:
    p = draft.parser
    if word == "for" and (line := p.phrase(ROW_OR_COLUMN)):
        if "column" not in line[0].lower():
            raise p.error("it speaks of one row")
        draft.speak_of_column(line["which"] or line["nth"])
        return
    if word == "for" and p.phrase(_ALL_OF_SEVERAL):
        return
    tree = condition(p)
    draft.add_condition(node("not", tree) if word == "unless" else tree, is_case=word != "for")


# Each takes what it knows, if that comes next. What none of them knows is mathematics.
_STEPS: tuple[Callable[[Draft], bool], ...] = (
    _read_punctuation,
    read_generating_label,
    read_set_phrase,
    read_table_line,
    _read_keyword,
    read_explanation,
    read_filler,
)
