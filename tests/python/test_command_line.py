"""Flags, scripts and the session in a terminal."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor

import pexpect
import pytest
from driver import TIMEOUT

QUIET = ["-q", "--silent", "--no-debug"]


def test_code_and_files_run_in_order_after_all_flags(m2k, tmp_path):
    (tmp_path / "two.m2").write_text("print 2")
    steps = ["-e", "print printWidth", "two.m2", "-e", "print 3; exit 4", "-E", "print 0"]
    run = m2k(*QUIET, *steps, "--print-width", 50)
    assert (run.stdout.split(), run.returncode) == (["0", "50", "2", "3"], 4)


def test_a_script_gets_its_arguments_and_reads_no_statements(m2k, tmp_path):
    (tmp_path / "s.m2").write_text("#!/usr/bin/env -S m2k --script\nprint scriptCommandLine")
    run = m2k("--script", "s.m2", "a", "--stop", stdin="print 99")
    assert (run.stdout, run.returncode) == ("{s.m2, a, --stop}\n", 0)


def test_a_failing_script_stops_with_status_1(m2k, tmp_path):
    (tmp_path / "s.m2").write_text('print 1\nerror "broken"\nprint 2')
    run = m2k("--script", "s.m2")
    assert (run.stdout, run.returncode) == ("1\n", 1) and "error: broken" in run.stderr


@pytest.mark.parametrize("flags, status", [([], 0), (["--stop"], 1)])
def test_only_stop_makes_an_error_end_the_session(m2k, flags, status):
    run = m2k(*QUIET, *flags, stdin='error "x"\n6*7')
    assert (run.returncode, "o2 = 42" in run.stdout) == (status, status == 0)


def test_restart_goes_on_with_the_rest_of_the_input(m2k):
    assert "o1 = Symbol" in m2k(*QUIET, stdin="a = 1;\nrestart\nclass a\n").stdout


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        (["--frobnicate"], "invalid option"),
        (["-e"], "missing argument"),
        (["--print-width", "wide"], "number of columns"),
        (["--webapp"], "not implemented"),
        (["-q", "--script", "s.m2"], "first argument"),
        ([*QUIET, "absent.m2"], "absent.m2"),
    ],
)
def test_bad_arguments(m2k, arguments, complaint):
    run = m2k(*arguments)
    assert run.returncode == 1 and complaint in run.stderr


def terminal(program, home, *flags):
    environment = os.environ | {"HOME": str(home), "TERM": "xterm"}
    session = pexpect.spawn(program, [*QUIET, *flags], env=environment, timeout=TIMEOUT, encoding="utf-8")
    session.expect_exact("i1 : ")
    return session


def enter(session, keys, *expected):
    session.send(keys)
    for text in expected:
        session.expect_exact(text)


def test_completion_and_history_across_sessions(program, tmp_path):
    with terminal(program, tmp_path) as session:
        enter(session, "2 * recursionLi\t\r", "o1 = 600", "i2 : ")
        enter(session, "\x04", pexpect.EOF)
    with terminal(program, tmp_path) as session:
        enter(session, "\x1b[A+1\r", "o1 = 601")


@pytest.mark.parametrize("flags", [[], ["--no-readline"]])
def test_ctrl_c_keeps_the_session(program, tmp_path, flags):
    with terminal(program, tmp_path, *flags) as session:
        enter(session, "a = 8; print(111 * 3); while true do null\r", "333")
        enter(session, "\x03", "interrupted", " : ")
        enter(session, "(1 +\x03", " : ")
        enter(session, "a * a\r", "= 64")


def test_open_files_are_written_and_temporary_ones_removed_at_the_end(m2k, tmp_path):
    (tmp_path / "scratch").mkdir()
    run = m2k(*QUIET, "-e", '"kept" << "unclosed"; temporaryFileName() << "x"', TMPDIR=str(tmp_path / "scratch"))
    assert run.returncode == 0 and (tmp_path / "kept").read_text() == "unclosed"
    assert not list((tmp_path / "scratch").iterdir())


def test_sockets_carry_text_both_ways(m2k):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"$127.0.0.1:{probe.getsockname()[1]}"
    code = f"""listener = openListener "{address}"; near = openInOut "{address}"; far = openInOut listener;
        near << "ping" << closeOut; far << get far << " pong" << close; print(get near, connectionCount listener)"""
    assert m2k(*QUIET, "-e", code, "-e", "exit 0").stdout == "(ping pong, 1)\n"


def test_a_page_is_fetched_and_its_chunks_are_joined(m2k):
    def serve(server):
        with server.accept()[0] as connection:
            request = b""
            while not request.endswith(b"a=1"):
                request += connection.recv(4096)
            connection.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
            connection.sendall(b"3\r\none\r\nA\r\n and\r\ntwo.\r\n0\r\n\r\n")
            return request

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(TIMEOUT)
        request, url = pool.submit(serve, server), f"http://127.0.0.1:{server.getsockname()[1]}/x?y#z"
        run = m2k(*QUIET, "-e", f'print last splitWWW getWWW("{url}", "a=1"); exit 0')
        assert (run.stdout, run.stderr) == ("one and\ntwo.\n", "")
        assert request.result().startswith(b"POST /x?y HTTP/1.1\r\n")


def test_only_no_randomize_repeats_random_numbers(m2k):
    def draws(*flags):
        return {m2k(*QUIET, *flags, "-e", "print random 2^64").stdout for _ in range(2)}

    assert (len(draws()), len(draws("--no-randomize"))) == (2, 1)


def test_the_break_loop_inspects_resumes_and_steps(m2k):
    define = "f = x -> (y := 12 // 2;\n z := {y}#x;\n print z;\n z + 1);\n"
    session = "f 5\nprint y\nx = 0;\ncontinue\nf 5\nreturn 20\nf 5\nx = 0;\nstep\nprint(10 * z)\nbreak\nprint 99\n"
    lines = m2k("-q", "--silent", stdin=define + session).stdout.splitlines()
    results = [line.split(" = ")[-1] for line in lines if line[:1].isdigit() or line.startswith("o")]
    assert results == ["6", "6", "7", "20", "21", "60", "99"]


def test_profile_counts_the_runs_of_each_line(m2k):
    session = "f = i -> i + 1;\nprofile scan(37, i -> f i + 1);\nprint profileSummary()\n"
    rows = [line.split() for line in m2k(*QUIET, stdin=session).stdout.splitlines()]
    assert [row[0] for row in rows if row[-1:] == ["stdio:1"]] == ["37"]
