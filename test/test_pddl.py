"""Reading PDDL as people write it, and saying what is wrong with it."""

import re

import pytest
from domains import LAMPS, PILES, TWO_LAMPS, piles, piles_text, read
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.errors import BadInputError, ErrorCode
from devrobo.planning import pddl_name, read_domain, read_goal, read_problem, read_text
from devrobo.planning.pddl.writing import write_domain, write_problem

PROBLEM = piles_text(["a", "b"], "ab")


def complaint(old, new):
    assert old in PILES + PROBLEM
    with pytest.raises(BadInputError) as caught:
        domain = read_domain(PILES.replace(old, new, 1), "d.pddl")
        read_problem(PROBLEM.replace(old, new, 1), domain, "p.pddl")
    return caught.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = f"; Café (\n{PILES.upper()}; the end )".replace("\n", f" ; é ){line_end}\t")
    (tmp_path / "d").write_bytes(text.encode(encoding))
    assert read_domain(read_text(tmp_path / "d")) == read_domain(PILES)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "(loose ?a) (clear",
            "(lose ?a) (clear",
            "d.pddl:8: at 'lose': no such predicate. Known: ",
        ),
        (
            "(and (on ?a ?b) (clear",
            "(and (on ?a ?c) (clear",
            "d.pddl:13: at '?c': no such variable",
        ),
        ("(and (on ?a ?b) (clear", "(and (on ?a) (clear", "d.pddl:13: at '(on': on takes 2 arg"),
        ("(?a ?b - block)", "(?a ?b - blok)", "d.pddl:7: at 'blok': no such type"),
        (
            "(?a ?b - block)",
            "(?a ?a - block)",
            "d.pddl:7: at '?a': this variable is declared twice",
        ),
        (":precondition", ":precondtion", "d.pddl:8: at ':precondtion': no such part"),
        (
            "(weight ?a))))",
            "(weight ?a)))",
            "d.pddl:6: at '(:action': this bracket is never closed",
        ),
        ("(:types block)", "(:types block))", "d.pddl:14: at ')': this stands outside"),
        ("(:types block)", "(:types block - a a - block)", "d.pddl:3: at "),
        ("action unstack", "action stack", "d.pddl:11: at 'stack': two actions"),
        ("(loose b)", "(loose c)", "p.pddl:3: at 'c': no such object. Known: a, b."),
        ("a b - block", "a - block b", "p.pddl:3: at 'b': its type is object, where loose takes"),
        ("a b - block", "a b bé - block", "p.pddl:2: at 'bé': a name is made of"),
        ("(:domain piles)", "(:domain pile)", "p.pddl:1: at 'pile': the domain that was given is"),
        ("(loose b)", "(loose b) (not (loose b))", "p.pddl:3: at '(not': this is said to be both"),
        ("(:goal (and (on b a)))", "", "p.pddl:1: at '(define': it lacks (:goal"),
        ("(problem some)", "(domain some)", "The domain comes first"),
        (PILES, "; nothing", "d.pddl:1: there is no PDDL in it"),
        (PILES, "(" * 1000, "nested over 100 deep"),
        pytest.param(PILES, " " * 5_000_001, "d.pddl is over 5,000,000", id="long"),
    ],
)
def test_a_mistake_is_told_by_file_line_and_token(old, new, said):
    error = complaint(old, new)
    assert (error.code, said in str(error)) == (ErrorCode.BAD_INPUT, True), str(error)


@pytest.mark.parametrize(
    ("old", "new", "construct"),
    [
        ("(:action unstack", "(:durative-action unstack", "durative actions"),
        ("(not (= ?a ?b))", "(> (weight ?a) 1)", "numeric fluents"),
        ("(not (= ?a ?b))", "(= (weight ?a) 1)", "numeric fluents"),
        ("(increase (total-cost) 1)", "(increase (weight ?a) 1)", "numeric fluents"),
        ("(increase (total-cost) 1)", "(decrease (total-cost) 1)", "numeric fluents"),
        ("(increase (total-cost) 1)", "(increase (total-cost) 0.5)", "fractional"),
        ("(increase (total-cost) 1)", "(increase (total-cost) 1)" * 2, "two costs"),
        ("(increase (total-cost) 1)", "(when (on ?a ?b) (increase (total-cost) 1))", "conditional"),
        ("(not (on ?a ?b))", "(probabilistic 0.5 (on ?a ?b))", "probabilistic effects"),
        ("(?a ?b - block)", "(?a ?b - (either block object))", "`either` types"),
        ("(loose b)", "(at 10 (loose b))", "timed initial literals"),
        ("(on b a)", "(preference p (on b a))", "preferences"),
        ("minimize", "maximize", "any metric but"),
    ],
)
def test_what_cannot_be_planned_with_is_named(old, new, construct):
    error = complaint(old, new)
    assert error.code is ErrorCode.UNSUPPORTED
    assert re.match(rf"[dp].pddl:\d+: at .*cannot plan with {construct}", str(error))


def test_a_predicate_may_not_rest_on_its_own_negation():
    with pytest.raises(BadInputError, match="negates itself"):
        read_domain(LAMPS.replace("(live ?b)", "(not (live ?b))"))


@pytest.mark.parametrize("problem", [piles(["ab", "c"], "cba"), read(LAMPS, TWO_LAMPS)])
def test_what_is_written_reads_back_the_same(problem):
    again = read(write_domain(problem.domain), write_problem(problem))
    assert write_problem(again) == write_problem(problem)
    for part in "types", "constants", "operators", "strata":
        assert getattr(again.domain, part) == getattr(problem.domain, part)


@settings(max_examples=400)
@given(st.sampled_from([(PILES, PROBLEM), (LAMPS, TWO_LAMPS)]), st.booleans(), st.data())
def test_any_slip_of_the_hand_is_read_or_refused_and_never_a_crash(texts, in_problem, data):
    tokens = re.findall(r"[()]|[^\s()]+", texts[in_problem])
    at = data.draw(st.integers(0, len(tokens) - 1))
    tokens[at] = data.draw(st.sampled_from(["", "()", "(())", f"({tokens[at]})", *tokens]))
    changed = " ".join(tokens)
    try:
        read(*((texts[0], changed) if in_problem else (changed, texts[1])))
    except BadInputError as error:
        assert re.match(r"(domain|problem):\d+: ", str(error))


@given(st.text())
def test_any_text_becomes_one_name(text):
    name = pddl_name(text)
    assert read_goal(f"(clear {name})", read_domain(PILES), {name: "block"}) == ("clear", name)


def test_a_goal_cannot_reach_beyond_itself():
    with pytest.raises(BadInputError, match=r"goal:1: at '\)'"):
        read_goal("(clear a)) (:init (clear a)", read_domain(PILES), {"a": "block"})
