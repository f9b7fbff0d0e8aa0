"""Seeded random statements about rings, ideals and modules.

A case has a result, written in a form that does not depend on a choice of generators, and a law that must hold.
"""

import os
import random
import re
import subprocess
from dataclasses import dataclass

PRELUDE = """
basisOf = I -> toString flatten entries gens gb I;
basesOf = L -> toString sort apply(L, basisOf);
factorsOf = f -> select(apply(toList factor f, ideal @@ value), I -> I != 1);
mapTo = (f, g) -> map(R, R, take({f, g, x * y, y}, numgens R));
seriesOf = M -> toString poincare M;
bettiOf = B -> toString sort select(pairs B, (key, count) -> count != 0);
"""
FIELDS = ["ZZ/2", "ZZ/3", "ZZ/5", "ZZ/101", "ZZ/32003", "ZZ/32749", "ZZ/65537", "ZZ/536870909", "QQ", "QQ", "QQ"]
EXTENSIONS = ["GF(4, Variable => a)", "GF(27, Variable => a)", "GF(1024, Variable => a)"]
WEYL = "WeylAlgebra => {x => y}"
ORDERS = ["GRevLex", "GRevLex", "Lex", "GLex", "Eliminate 1", "{Weights => {2, 1}}", "{1, 1}"]
# The last two are products of the primes just below 2^30 and 2^31, which modular methods like to pick.
AWKWARD_INTEGERS = [32003, 2**31, 2**64 + 1, 10**40 + 9, 1073741789 * 1073741783, 2147483647 * 2147483629]

# What an operation needs: "any" ring, a commutative one over a "field", a "polynomial" ring over a field, a "prime"
# field too, or "graded" input over a field. I and J are ideals, f and g elements, and A is a matrix.
OPERATIONS = [
    ("any", "basisOf I", "gens I % I == 0 and gens I * (gens gb I // gens I) == gens gb I"),
    ("any", "toString(f % I)", "(f - f % I) % I == 0 and (f % I) % I == f % I"),
    ("field", "toString((f + g)^4 % I, isSubset(J^3, I))", "isSubset(ideal((f + g)^4 - (f + g)^4 % I), I)"),
    ("any", "toString(f * g - g^2)", "(f + g) * g == f * g + g^2"),
    ("field", "basisOf(I * J + ideal f)", "isSubset(I * J, intersect(I, J))"),
    ("field", "basisOf intersect(I, J)", "isSubset(intersect(I, J), I) and isSubset(intersect(I, J), J)"),
    ("field", "basisOf(I : J)", "isSubset((I : J) * J, I) and isSubset(I, I : J)"),
    ("field", "basisOf saturate(I, ideal g)", "saturate(I, ideal g) : ideal g == saturate(I, ideal g)"),
    ("field", "toString dim I", "dim I == dim ideal leadTerm I"),
    ("field", "toString entries gens gb ker A", "A * gens ker A == 0"),
    ("field", "basisOf ann coker A", "isSubset(minors(2, A), ann coker A)"),
    ("field", "basisOf minors(2, A)", "minors(2, A) == minors(2, transpose A)"),
    ("polynomial", "basisOf eliminate(I, x)", "isSubset(eliminate(I, x), I)"),
    ("polynomial", "basisOf ker mapTo(f, g)", "(mapTo(f, g)) ker mapTo(f, g) == 0"),
    ("polynomial", "toString rank A", "rank A + rank ker A == numcols A"),
    ("polynomial", "basisOf ideal gcd(f * x, f * g)", "(f * g) % ideal gcd(f * x, f * g) == 0"),
    ("polynomial", "toString resultant(f + x^4, g + x^5, x)", "resultant(f * g + x^7, f * g + x^7, x) == 0"),
    ("prime", "basesOf factorsOf((f * g + 1) * (f^2 - g) * g)", "value factor(f^2 * g - g^3) == f^2 * g - g^3"),
    ("prime", "basesOf factorsOf(f * g)", "value factor(f * g) == f * g"),
    ("prime", "basesOf minimalPrimes I", "all(minimalPrimes I, P -> isSubset(I, P))"),
    ("prime", "basisOf radical I", "isSubset(I, radical I) and dim radical I == dim I"),
    ("prime", "basesOf associatedPrimes I", "I == 1 or intersect primaryDecomposition I == I"),
    ("graded", "seriesOf I", "poincare I + poincare module I == poincare R^1"),
    ("graded", "toString(degree coker A, hilbertFunction(3, coker A))", "poincare coker A == poincare prune coker A"),
    ("graded", "bettiOf betti res(trim I, LengthLimit => 3)", "(C := res(I, LengthLimit => 3); C.dd^2 == 0)"),
    ("graded", "seriesOf Hom(I, R^1 / J)", "poincare Hom(R^1, coker A) == poincare coker A"),
    ("graded", "seriesOf Ext^1(R^1 / I, R^1 / J)", "poincare Ext^0(R^1 / I, R^1) == poincare Hom(R^1 / I, R^1)"),
    ("graded", "seriesOf Tor_1(R^1 / I, R^1 / J)", "poincare Tor_1(I, J) == poincare Tor_1(J, I)"),
    ("graded", "toString sort degrees trim(I + J)", "trim(I + J) == I + J"),
]


@dataclass
class Case:
    setup: str
    result: str
    law: str


class Draw:
    """The ring and the random elements of one case."""

    def __init__(self, rng, needs):
        self.rng = rng
        self.variables = "xyzw"[: rng.choice([2, 3, 3, 4])]
        self.homogeneous = needs == "graded" or len(self.variables) == 4 or rng.random() < 0.3
        self.domain = rng.choice(
            FIELDS + {"prime": [], "any": [*EXTENSIONS, "ZZ", "ZZ", "ZZ/2147483647"]}.get(needs, EXTENSIONS)
        )
        self.awkward = needs != "prime" and self.domain != "ZZ" and rng.random() < 0.15
        # Substituting high powers for the variables gives large exponents without a large computation.
        self.power = rng.choice([1] * 8 + [100, 40000]) if needs == "any" else 1
        options = f"MonomialOrder => {rng.choice(ORDERS)}"
        if needs == "any" and self.power == 1 and self.domain != "ZZ":
            options = rng.choice([options] * 4 + ["SkewCommutative => true", "SkewCommutative => {0, 1}", WEYL])
        # Small input never leaves Buchberger's algorithm, so some cases have many terms.
        is_cheap = self.domain != "ZZ" and self.power == 1 and not self.awkward and options != WEYL
        self.most_terms = 12 if is_cheap and "GRevLex" in options and rng.random() < 0.6 else 2
        self.ring = f"R = ({self.domain})[{', '.join(self.variables)}, {options}];"
        if needs in ("field", "graded") and rng.random() < 0.25:
            self.ring += f" R = R / ideal(x * y + y^2 * {self.coefficient()});"

    def coefficient(self):
        if self.awkward and self.rng.random() < 0.3:
            return str(self.rng.choice(AWKWARD_INTEGERS))
        factor = f"a^{self.rng.randrange(4)} * " if self.domain.startswith("GF") else ""
        return f"{factor}({self.rng.choice([-3, -2, -1, -1, 1, 1, 1, 2, 3, 5, 6])})"

    def element(self, degree=None):
        degree = degree or self.rng.choice([1, 2, 2, 3])
        count = self.rng.randint(0, self.most_terms)
        degrees = [degree if self.homogeneous else self.rng.randint(0, degree) for _ in range(count)]
        if self.rng.random() < 0.95:
            degrees.append(degree)
        terms = [[f"{v}^{self.power}" for v in self.rng.choices(self.variables, k=d)] for d in degrees]
        return " + ".join(["0_R"] + [" * ".join([self.coefficient(), *term]) for term in terms])

    def ideal(self):
        return f"ideal({', '.join(self.element() for _ in range(self.rng.choice([1, 2, 2, 3, 3])))})"

    def matrix(self):
        degrees = [self.rng.choice([1, 1, 2]) for _ in range(self.rng.randint(1, 3))]
        rows = ", ".join("{" + ", ".join(map(self.element, degrees)) + "}" for _ in range(2))
        return f"map(R^2, R^{{{', '.join(str(-d) for d in degrees)}}}, {{{rows}}})"


def case(seed):
    rng = random.Random(seed)
    needs, result, law = rng.choice(OPERATIONS)
    draw = Draw(rng, needs)
    values = {"I": draw.ideal(), "J": draw.ideal(), "f": draw.element(), "g": draw.element(), "A": draw.matrix()}
    return Case(draw.ring + "".join(f" {name} = {value};" for name, value in values.items()), result, law)


def statement(seed, part):
    """Prints the seed and the case's result or law, or `failed` after an error or ten seconds."""
    drawn = case(seed)
    attempt = f'try ({drawn.setup} toString({getattr(drawn, part)})) else "failed"'
    return f'alarm 10; outcome = {attempt}; alarm 0; print("@{seed} " | outcome);'


def outcomes(program, seeds, part, folder, **environment):
    """The outcome of each case in `program`, which is m2k or Macaulay2. A crash leaves the later ones out."""
    script = folder / f"cases-{seeds[0]}.m2"
    script.write_text("\n".join([PRELUDE, *(statement(seed, part) for seed in seeds), ""]))
    run = subprocess.run([program, "--script", script], capture_output=True, text=True, env=os.environ | environment)
    return {int(seed): outcome for seed, outcome in re.findall(r"^@(\d+) (.*)", run.stdout, re.MULTILINE)}
