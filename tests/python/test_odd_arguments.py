"""Functions and operators get wrong and odd arguments. $M2K_CALLS says how many calls each, and $M2K_SEED which."""

import json
import os
import random
import re
import subprocess

import pytest

CALLS = int(os.environ.get("M2K_CALLS", 10))
SEED = os.environ.get("M2K_SEED", "")
PARTS = 20
FLAGS = ["-q", "--silent", "--no-debug", "--memory-limit", "1G"]

RUN_PROGRAMS = """run runProgram findProgram edit show showHtml showTex viewHelp infoHelp installPackage check
    get read getc openIn openInOut openOut openOutAppend scanLines"""
USE_THE_NETWORK = "getWWW oeis isc openListener"
ACT_ON_PROCESSES = "exit quit restart fork exec kill wait setGroupID limitFiles limitProcesses"
# Their arguments could name a folder outside the scratch one, or they take the next statements as input.
REACH_OUTSIDE = "changeDirectory copyDirectory symlinkDirectory findFiles commandInterpreter"
LEFT_OUT = set(f"{RUN_PROGRAMS} {USE_THE_NETWORK} {ACT_ON_PROCESSES} {REACH_OUTSIDE}".split())

# With one of these, a call may rightly go on until it is stopped.
HUGE = ["2^31", "-2^63", "10^30", "{-1, 2^40}", "infinity", "1e308*10.", "1e300"]
SMALL = r"""0; 1; -1; 3; 1/2; numeric(53, indeterminate); .5; ii; null; true; ""; "é("; "\377"; "" || ""; symbol s
    {}; {{}}; {{1, 2}, {3}}; {1, 2}; {x, y}; (); 1:0; []; set {}; hashTable {}; new MutableList; identity; 1 => 2
    ZZ; RR; R; Q; GF 4; frac R; 0_R; x; u; R^0; R^2; coker vars R; Q^1; interval(1, 0)
    ideal 0_R; ideal 1_R; ideal(x^2 - y); ideal(x, y); monomialIdeal x; map(R, R); res coker vars R; complex R^0
    map(R^0, R^2, 0); vars R; matrix {{1, 2}, {2, 4}}; matrix {{0.}}; mutableMatrix(QQ, 0, 2); mutableIdentity(ZZ, 2)
    Proj R; OO_(Proj R); hypercube 2; posOrthant 1"""
POOL = HUGE + [value.strip() for value in re.split("[;\n]", SMALL)]

# Most random arguments find no method, so with `signature` >= 0 a call follows one. Some also get an option.
PROGRAM = """
R = QQ[x, y]; Q = ZZ/2[u]/u^2; use R;
pool := (%s);
f := value getGlobalSymbol %s;
invoke := if instance(f, Function) then f else arguments -> (lookup prepend(f, class \\ sequence arguments)) arguments;
fitting := for key in toList try methods f else {} list if key#0 =!= f then continue else (
    choices := apply(drop(key, 1), T -> positions(pool, item -> instance(T, Type) and instance(item, T)));
    if isMember({}, choices) then continue else choices);
names := sort(try keys options f else {}, toString);
(report, setAlarm, pick) := (stderr, alarm, (items, number) -> items#(number %% #items));
tryCall := (seconds, signature, numbers) -> (
    choices := if signature >= 0 and #fitting > 0 then pick(fitting, signature)
        else (abs signature %% 5) : toList(0 ..< #pool);
    picks := apply(#choices, i -> pick(choices#i, pick(numbers, i)));
    name := if #names > 0 and odd signature then pick(names, numbers#-1);
    setting := numbers#-2 %% #pool;
    report << "CALL " << toString picks << (if name =!= null then toString(name => setting) else "") << endl;
    arguments := if name === null then pool_picks else append(pool_picks, name => pool#setting);
    setAlarm seconds;
    failure := last trap invoke unsequence arguments;
    setAlarm 0;
    if failure =!= null and toString failure == "alarm occurred" then report << "ALARM" << endl;);
"""


def outcomes(program, name, calls, seconds, folder):
    """Yields each call's arguments, and what it wrote. If the process ends early, the last says how."""
    statements = PROGRAM % (", ".join(POOL), json.dumps(name, ensure_ascii=False)) + "".join(
        f"tryCall({seconds}, {call});\n" for call in calls
    )
    # A call that ignores its alarm runs into the limit on processor time.
    limit = f'ulimit -t {20 + 2 * seconds * min(len(calls), 30)}; exec "$@"'
    run = subprocess.run(
        ["sh", "-c", limit, "sh", program, *FLAGS],
        input=statements.encode(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=os.environ | {"HOME": str(folder), "TMPDIR": str(folder)},
    )
    log = run.stderr.decode(errors="replace") + (f"\ncrashed with status {run.returncode}" if run.returncode else "")
    before, *parts = re.split(r"CALL (\{.*)\n", log)
    assert parts and "error" not in before, (name, log)
    for picks, written in zip(parts[::2], parts[1::2], strict=True):
        yield re.sub(r"\b\d+\b", lambda number: POOL[int(number[0])], picks), written


def first_fault(program, name, folder):
    chance, calls = random.Random(name + SEED), []
    for _ in range(CALLS if name.isalnum() else 10 * CALLS):
        signature = chance.choice([*chance.sample(range(1000), 2), -chance.choice([1, 1, 2, 2, 3, 4, 5])])
        calls.append(f"{signature}, {{{', '.join(map(str, chance.sample(range(10**4), 8)))}}}")
    for call, (arguments, written) in zip(calls, outcomes(program, name, calls, 1, folder), strict=False):
        is_small = not any(value in arguments for value in HUGE) and name not in ("sleep", "benchmark")
        if is_small and "ALARM" in written:
            ((_, written),) = outcomes(program, name, [call], 15, folder)
        if re.search("panicked at|internal error|crashed" + "|ALARM|out of memory" * is_small, written):
            return f"{name} {arguments}: {written[-300:]}"
    return None


@pytest.mark.parametrize("part", range(PARTS))
def test_no_call_crashes_hangs_or_is_an_internal_error(program, m2k, part, tmp_path):
    listing = """for d in dictionaryPath do for k in keys d do
        if instance(value d#k, Function) or instance(d#k, Keyword) and #methods d#k > 0 then print k; exit 0"""
    names = sorted({name for name in m2k(*FLAGS, "-e", listing).stdout.split() if "$" not in name} - LEFT_OUT)
    faults = [fault for name in names[part::PARTS] if (fault := first_fault(program, name, tmp_path))]
    assert len(names) > 800 and not faults, "\n".join(faults)
