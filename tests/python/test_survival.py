"""Computations that take too much memory, nest too deeply or cannot poll must leave the session as it was."""

import os
import subprocess
import time

import psutil
import pytest
from driver import TIMEOUT

CELLS = int(os.environ.get("M2K_CELLS", 2000))
QUIET = ["-q", "--silent", "--no-debug"]
GREEDY = [
    "for i from 1 list i",
    "try (for i from 1 list {i}) else 0",
    "toList(1..10^9)",
    's = "x"; while true do s = s | s',
    "try toList(1..10^9) else 0",
    "QQ[x_1..x_(10^5)]",
    "(10^8)!",
    "3^(4*10^9)",
    "(sum gens(ZZ/101[a..z]))^12",
]
ENDLESS_CHAIN = "L = {}; while true do L = {L}"
SEMIPRIME = "nextPrime(10^74) * nextPrime(3 * 10^75)"


@pytest.mark.parametrize("code", GREEDY)
def test_passing_the_memory_limit_is_an_error_that_frees_the_memory(m2k, code):
    statements = f"kept = 17\n{code};\nclearOutput; s = 0;\nprint(kept + #toList(1..2*10^6))\n"
    run = m2k(*QUIET, "--memory-limit", "150M", stdin=statements)
    assert run.stderr.count("error: out of memory: the limit is 150 MB") == 1 and "\n2000017\n" in run.stdout


def test_the_environment_sets_the_limit_and_the_flag_overrides_it(m2k):
    code = ["-e", "print(#toList(1..2*10^7)); exit 0"]
    assert "the limit is 200 MB" in m2k(*QUIET, *code, M2K_MEMORY_LIMIT="200M").stderr
    assert m2k(*QUIET, "--memory-limit", "2G", *code, M2K_MEMORY_LIMIT="200M").stdout == "20000000\n"
    assert "must be a size" in m2k("--memory-limit", "lots").stderr


@pytest.mark.parametrize("code", [f"factor({SEMIPRIME})", "(10^8)!", "3^(10^9)", "#toString(2^(10^9) - 1)"])
def test_an_interrupted_library_call_gives_the_processor_back(kernel, code):
    process = psutil.Process(kernel.manager.provisioner.process.pid)
    request = kernel.begin(code)
    time.sleep(0.3)
    kernel.manager.interrupt_kernel()
    assert kernel.response(request).reply["ename"] == "Interrupted"
    assert process.cpu_percent(interval=0.5) < 20
    assert kernel.run("value factor(2^200 - 1) == 2^200 - 1 and (10^5)! // (10^5 - 1)! == 10^5").value == "true"


@pytest.mark.parametrize(
    ("code", "cause"),
    [("{* old\nstyle *}", "write -* and *-"), ("i1 : R = QQ[x]", "copied prompt"), ("i12 : 1 + 1", "copied prompt")],
)
def test_pasted_text_gets_a_message_that_names_the_cause(m2k, code, cause):
    assert cause in m2k(*QUIET, stdin=code).stderr


@pytest.mark.parametrize(
    ("code", "limit"),
    [(code, []) for code in (ENDLESS_CHAIN, "for i from 1 list i", "(sum gens(ZZ/101[a..z]))^12")]
    + [(code, ["--memory-limit", "100G"]) for code in (ENDLESS_CHAIN, "L = 2^(10^9); L^7")],
)
def test_running_out_of_addresses_is_an_error(program, code, limit):
    command = ["sh", "-c", 'ulimit -v 1500000; exec "$@"', "sh", program, *QUIET, *limit]
    statements = f"kept = 17\n{code};\nL = 0;\n{code};\nL = 0;\nprint(kept + #toList(1..2*10^6))\n"
    run = subprocess.run(command, input=statements, capture_output=True, text=True, timeout=5 * TIMEOUT)
    assert run.stderr.count("error: out of memory: the limit") == 2 and "\n2000017\n" in run.stdout


def resident_memory(kernel):
    return psutil.Process(kernel.manager.provisioner.process.pid).memory_info().rss


def test_cells_that_make_and_drop_rings_and_resolutions_hold_the_memory_level(kernel):
    levels = []
    for number in range(CELLS):
        field = ["QQ", "ZZ/101", "ZZ/32003", "GF 9"][number % 4]
        ring = f"R = {field}[a..d, Degrees => {{4:{number % 7 + 1}}}]"
        work = [
            "res monomialCurveIdeal(R, {1, 3, 4})",
            "res(coker vars(R/(a*b)), LengthLimit => 3)",
            "res ideal vars R",
        ]
        # In one statement without a value, so that no output variable keeps them.
        assert kernel.run(f"({ring}; C = {work[number % 3]}; print betti C; C.dd_2;)").status == "ok"
        levels.append(resident_memory(kernel))
    # The level rises and falls with the cycle collector, and the history of cells takes up to 16 MB.
    assert max(levels[CELLS // 2 :]) < max(levels[: CELLS // 2]) + 5e6 + min(200 * CELLS, 20e6)


def test_restarts_hold_the_memory_level(kernel):
    def level_after(count):
        for _ in range(count):
            assert kernel.run('needsPackage "Notebook"; res ideal vars(QQ[a..d]);').status == "ok"
            kernel.run("restart")
        assert kernel.run("class a").value == "Symbol"
        return resident_memory(kernel)

    first = level_after(10)
    assert level_after(40) < first + 60e6


SOURCE = '-- accént\nf = x -> (\n\tx + 1);\ns = "a\nb";\nprint(f 1, #s)'
SAVED = {
    "CRLF": SOURCE.replace("\n", "\r\n").encode(),
    "byte-order mark": SOURCE.encode("utf-8-sig"),
    "Latin-1": SOURCE.encode("latin-1"),
    "long line": f"{SOURCE} --{'x' * 10**6}".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_means_the_same_however_it_was_saved(m2k, tmp_path, way):
    (tmp_path / "é ü.m2").write_bytes(SAVED[way])
    assert m2k("--script", "é ü.m2").stdout == "(2, 3)\n"


def test_a_string_that_is_not_utf8_is_refused(m2k, tmp_path):
    (tmp_path / "old.m2").write_bytes('print "é"'.encode("latin-1"))
    run = m2k("--script", "old.m2")
    assert run.stdout == "" and "not UTF-8" in run.stderr
