"""An interrupt stops whatever is running, and changes no later result. $M2K_INTERRUPTS says how many to send."""

import os
import random
import time

import psutil
import pytest

INTERRUPTS = int(os.environ.get("M2K_INTERRUPTS", 40))
HUGE_PAIR = "x = 3^(3*10^7); y = 7^(2*10^7)"
DOUBLED = "L = (); for i to 50 do L = (L, L)"

# Each is a preparation, and a step that would take many seconds without a look at the interrupt flag.
LONG_STEPS = [
    ("R = QQ[a..h]; f = (sum gens R + 1)^9", "f * f * f"),
    ("R = QQ[x]", "(3*x)^(10^9)"),
    ("R = QQ[x_1..x_144]", "det genericMatrix(R, 12, 12)"),
    ("R = QQ[x_1..x_400]", "minors(5, genericMatrix(R, 20, 20))"),
    ("R = QQ[x_1..x_60]; I = monomialIdeal apply(400, i -> product(4, j -> R_(random 60)))", "dual radical I"),
    ("R = ZZ/32003[x_1..x_17]; I = ideal random(R^1, R^{17:-2})", "gb I"),
    ("R = ZZ[x_1..x_7]; I = ideal random(R^1, R^{7:-3})", "gb I"),
    ("R = ZZ/32003[x_1..x_25]", "minimalBetti minors(2, genericMatrix(R, 5, 5))"),
    ("R = QQ[x]", "factor(x^20160 - x^7 - 1)"),
    ("M = random(ZZ^150, ZZ^150, Height => 10^60)", "LLL M"),
    ("M = random(RR_200^200, RR_200^200)", "SVD M"),
    ("M = random(ZZ^14, ZZ^90)", "facets convexHull M"),
    (HUGE_PAIR, "gcd(x, y)"),
    (HUGE_PAIR, "x / y"),
    ("", "numeric(10^8, pi)"),
    ("", "zeta toRR(10^6, 3)"),
    ("", "partitions 90"),
    (DOUBLED, "toString L"),
    (DOUBLED, "deepSplice L"),
    (DOUBLED, "concatenate L"),
    ('s = concatenate(10^6 : "a")', 'match("(?=a)a*b", s)'),
    ("", "sleep 1000"),
    ("", 'get "!sleep 1000"'),
    ('pipe = temporaryFileName(); run("mkfifo " | pipe)', "load pipe"),
]


@pytest.mark.parametrize(("preparation", "step"), LONG_STEPS, ids=[step for _, step in LONG_STEPS])
def test_a_long_step_is_stopped(kernel, preparation, step):
    process = psutil.Process(kernel.manager.provisioner.process.pid)
    assert kernel.run(f"kept = 17; {preparation};" if preparation else "kept = 17").status == "ok"
    request = kernel.begin(f"{step};")
    time.sleep(0.3)
    # Processor time, unlike the clock, does not depend on what else the machine is doing.
    before = process.cpu_times().user
    kernel.manager.interrupt_kernel()
    assert kernel.response(request).reply["ename"] == "Interrupted"
    assert process.cpu_times().user - before < 3
    assert kernel.run("kept").value == "17"


def test_stopped_calls_leave_no_threads_or_addresses(kernel):
    process = psutil.Process(kernel.manager.provisioner.process.pid)

    def use_after(count):
        for _ in range(count):
            request = kernel.begin("(10^8)!")
            time.sleep(0.03)
            kernel.manager.interrupt_kernel()
            assert kernel.response(request).reply["ename"] == "Interrupted"
        return process.num_threads(), process.memory_info().vms

    (threads, addresses), (later_threads, later_addresses) = use_after(5), use_after(30)
    assert later_threads <= threads + 2 and later_addresses < addresses + 300e6


PACKAGES = {
    "Inner": 'newPackage "InnerN"; export "innerN"; for i to 10^5 do i; innerN = () -> 6',
    "Outer": """newPackage("OuterN", PackageImports => {"InnerN", "Text"}); export "outerN"
        ringN = QQ[local s, local t]; for i to 10^5 do i; outerN = () -> 7 * innerN()""",
}
# Each is a preparation, and a question that is interrupted and asked again of the same objects. N is the round.
MIXED_WORK = [
    ("R = ZZ/32003[a..h]; I = ideal random(R^1, R^{8:-2})", "(hash toString gens gb I, degree I)"),
    ("R = QQ[a..f]; I = ideal apply(6, i -> random(2, R) + R_i)", "hash toString gens gb I"),
    ("R = ZZ[a..d]; I = ideal random(R^1, R^{4:-2})", "hash toString gens gb I"),
    ("R = ZZ/101[w_1..w_15]; I = minors(2, genericMatrix(R, 3, 5))", "(C = res I; betti C, C.dd^2 == 0)"),
    ("R = ZZ/101[a..e]; S = R / ideal random(R^1, R^{4:-2}); M = coker vars S", "betti res(M, LengthLimit => 5)"),
    ("R = QQ[w_1..w_9]; I = permanents(2, genericMatrix(R, 3, 3))", "sort apply(primaryDecomposition I, degree)"),
    ("R = QQ[a..e]; I = monomialCurveIdeal(R, {2, 5, 7, 11})", "apply(5, i -> hilbertSeries Ext^i(R^1/I, R))"),
    ("R = QQ[a..d]; I = ideal random(R^1, R^{2:-3}) * ideal vars R", "hash toString gens gb saturate I"),
    ("R = QQ[s, t, u]; F = map(R, QQ[q_1..q_10], basis(3, R))", "hash toString gens gb ker F"),
    ("X = Proj(ZZ/101[a..d] / (a^4 + b^4 + c^4 + d^4))", "apply(3, i -> rank HH^i cotangentSheaf X)"),
    ("R = QQ[x, y, z]; I = ideal(x^5 - y^3*z, y^4 - z^3)", "numgens integralClosure(R / I)"),
    ("R = QQ[x, y, z]; F = product(5, i -> random(3, R) + i + 1)", "(#factor F, value factor F == F)"),
    ("P = convexHull random(ZZ^5, ZZ^16)", "(fVector P, volume P, #latticePoints P)"),
    ("M = random(ZZ^30, ZZ^30, Height => 10^9)", "(det LLL M)^2 == (det M)^2"),
    ("n = nextPrime(10^17) * nextPrime(10^18)", "(factor n, (2*10^5)! % nextPrime(10^9))"),
    ("fib = memoize(n -> if n < 2 then n else fib(n - 1) + fib(n - 2))", "sum(10^4, fib) % 10007"),
    ("R = QQ[a..e]; M = matrix{{(a + b + c + d + e)^7}}", "(hash toString net M, hash tex M)"),
    ("", "(R = GF(3, 7)[v_1..v_40]; S = R / (v_1^2 - v_2); use R; ring v_1 === R, v_1^2 - v_2)"),
    ("", '(needsPackage "OuterN"; (value "outerN")(), dismiss "OuterN"; isGlobalSymbol "innerN")'),
    ("", 'first capture "hidden = 1; for i to 10^6 do i" or isGlobalSymbol "hidden"'),
]
SETTINGS = (
    "(#dictionaryPath, loadedPackages, currentPackage, currentFileName, printWidth, debuggingMode, #fileExitHooks)"
)


def test_interrupts_at_random_moments_change_no_result(kernel, tmp_path):
    def text_of(code):
        response = kernel.run(f"toString({code})")
        assert response.status == "ok", (code, response.reply)
        return response.value

    def prepare(work, number):
        for name, text in PACKAGES.items():
            (tmp_path / f"{name}{number}.m2").write_text(text.replace("N", str(number)))
        preparation, question = (code.replace('N"', f'{number}"') for code in work)
        text_of(f"setRandomSeed 1; {preparation}")
        return question

    text_of(f'path = append(path, "{tmp_path}/")')
    expected, durations, settings = {}, {}, text_of(SETTINGS)
    for number, work in enumerate(MIXED_WORK):
        question, start = prepare(work, number), time.monotonic()
        expected[work], durations[work] = text_of(question), time.monotonic() - start

    chance, landed = random.Random(0), 0
    while landed < INTERRUPTS:
        number, work = number + 1, chance.choice(MIXED_WORK)
        question = prepare(work, number)
        for _ in range(chance.randint(1, 3)):
            request = kernel.client.execute(f"{question};")
            time.sleep(chance.uniform(0, durations[work]))
            kernel.manager.interrupt_kernel()
            reply = kernel.response(request).reply
            assert reply.get("ename", "Interrupted") == "Interrupted", (question, reply)
            if reply["status"] == "ok":
                break
            landed += 1
        assert (text_of(question), text_of(SETTINGS)) == (expected[work], settings), question
