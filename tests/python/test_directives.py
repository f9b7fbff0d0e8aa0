"""The lines of a cell that speak to the kernel, and user expressions."""

import re

import pytest


def is_typeset(response):
    (result,) = response.of_type("execute_result")
    return "text/latex" in result["data"]


@pytest.mark.parametrize(
    "plain, typeset",
    [
        ("%mode standard", "%mode webapp"),
        ("%mode Standard -- as at a terminal", "\n%mode texmacs"),
        ("--%mode=original", "--%timeout=0\n--%mode = pretty"),
        ("-- a remark\n--%mode=standard", "--%mode=default"),
    ],
)
def test_a_mode_lasts_until_the_next(kernel, plain, typeset):
    assert kernel.run(plain).outputs == []
    assert not is_typeset(kernel.run("1/2"))
    assert is_typeset(kernel.run(f"{typeset}\n1/2"))


@pytest.mark.parametrize("line, complaint", [("%mode fancy", "unknown mode"), ("%plot", "unknown directive")])
def test_a_bad_directive_stops_the_cell(kernel, line, complaint):
    assert f"line 2, column 1: {complaint}" in kernel.run(f"\n{line}\na = 1").reply["evalue"]
    assert kernel.run("class a").value == "Symbol"


def test_directives_keep_error_positions(kernel):
    reply = kernel.run("%%time\n%mode standard\nb = 1 + {}").reply
    assert reply["evalue"].startswith("line 3, column 7: ") and reply["traceback"][1] == "  b = 1 + {}"


def test_a_later_percent_sign_is_the_operator(kernel):
    assert kernel.run("mode = 4;\n(7\n%mode)").value == "3"


def test_time_reports_and_keeps_the_result(kernel):
    response = kernel.run("%%time\n6*7")
    assert response.value == "42" and re.fullmatch(r"CPU time: \S+s, wall time: \S+s\n", response.printed)


def test_a_question_mark_pages_the_manual(kernel):
    (page,) = kernel.run("?nextPrime").reply["payload"]
    assert page["source"] == "page" and "least prime" in page["data"]["text/plain"]
    assert kernel.run("?wombat").reply["evalue"] == "wombat is not defined"


def test_user_expressions_follow_the_cell(kernel):
    response = kernel.run("a = 6;", user_expressions={"good": "7*a", "bad": "1/0", "last": "exit 0"})
    results = response.reply["user_expressions"]
    assert results["good"]["data"] == {"text/plain": "42"} and response.outputs == []
    assert "division by zero" in results["bad"]["evalue"] and results["last"]["status"] == "error"
    assert kernel.run("lineNumber").value == "2"
