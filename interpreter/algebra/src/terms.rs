//! The parts of a polynomial. In a tower, a term has a coefficient in the ring just below.

use m2k_arith::Scalar;
use m2k_poly::{Exponents, Poly};
use m2k_runtime::{Error, Result, Value, Vm};

use crate::arithmetic::binary;
use crate::element::Element;
use crate::module::degree_value;
use crate::registry::Registry;

pub fn register(vm: &mut Vm) {
    vm.engine_method("size", "RingElement", |f: Element| {
        Result::Ok(if f.has_scalar_coefficients() { f.poly.len() } else { f.own_terms(usize::MAX)?.len() })
    });
    vm.engine_method("leadTerm", "RingElement", |f: Element| {
        Result::Ok(f.with(f.term_runs().next().unwrap_or_default()))
    });
    vm.engine_method("terms", "RingElement", |f: Element| f.term_runs().map(|term| f.with(term)).collect::<Value>());
    vm.engine_method("leadCoefficient", "RingElement", |f: Element| {
        let lead = f.own_terms(1)?.pop().map(|(_, coefficient)| coefficient);
        Result::Ok(f.coefficient_ring().value(lead.unwrap_or_default()))
    });
    vm.engine_method("leadMonomial", "RingElement", |f: Element| {
        let (exponents, _) =
            f.own_terms(1)?.pop().ok_or_else(|| Error::new("the zero element has no lead monomial"))?;
        Result::Ok(f.with(f.ring.engine.term(Scalar::ONE, &exponents)?))
    });
    vm.engine_method("listForm", "RingElement", |f: Element| {
        let pair = |(exponents, c): (Exponents, Poly)| (exponents.to_vec(), f.coefficient_ring().value(c));
        Result::Ok(f.own_terms(usize::MAX)?.into_iter().map(pair).collect::<Value>())
    });
    vm.engine_method("exponents", "RingElement", |f: Element| {
        Result::Ok(f.own_terms(usize::MAX)?.iter().map(|(exponents, _)| exponents.to_vec()).collect::<Value>())
    });
    vm.engine_method("indices", "RingElement", |f: Element| f.ring.engine.support(&f.poly));
    vm.engine_method("index", "RingElement", |f: Element| f.ring.engine.variable_index(&f.poly));
    vm.engine_method("antipode", "RingElement", |f: Element| f.ring.reduced(f.ring.engine.antipode(&f.poly)));
    binary(vm, "diff", |_, ring, operator, f| Ok(ring.value(ring.engine.differentiate(&operator, &f)?)));
    binary(vm, "contract", |_, ring, operator, f| Ok(ring.value(ring.engine.contract(&operator, &f)?)));
    vm.primitive("engineDegree", |f: Element| f.ring.engine.degree(&f.poly).map(|degree| degree_value(&degree)));
    vm.primitive("engineIsHomogeneousElement", |f: Element| {
        f.ring.engine.is_graded() && f.ring.engine.is_homogeneous(&f.poly)
    });
    vm.primitive("engineIsConstant", |f: Element| f.poly.as_constant().is_some());
    vm.primitive("engineWeightRange", |f: Element, weights: Vec<i64>| f.ring.engine.weight_range(&f.poly, &weights));
    vm.primitive("enginePart", |f: Element, weights: Vec<i64>, least: Option<i64>, greatest: Option<i64>| {
        let range = least.unwrap_or(i64::MIN)..=greatest.unwrap_or(i64::MAX);
        f.with(f.poly.filter(|monomial| range.contains(&f.ring.engine.monoid().weight(monomial, &weights))))
    });
    vm.primitive("engineCoefficient", |f: Element, wanted: Vec<i32>| {
        let own = Element {
            poly: f.poly.filter(|m| f.ring.engine.monoid().decode(m).zip(&wanted).all(|(a, b)| a == *b)),
            ..f.clone()
        };
        Result::Ok(f.coefficient_ring().value(own.own_terms(1)?.pop().map(|(_, c)| c).unwrap_or_default()))
    });
}

impl Element {
    fn own_variables(&self) -> usize {
        self.ring.as_polynomials().map_or(0, |(count, _)| count)
    }

    pub fn coefficient_ring(&self) -> &crate::ring::Ring {
        self.ring.as_polynomials().map_or(&self.ring, |(_, coefficients)| coefficients)
    }

    fn has_scalar_coefficients(&self) -> bool {
        self.own_variables() == self.ring.engine.variables()
    }

    /// The terms. The ring's own variables decide the order first, so each is a run of the engine's terms.
    fn term_runs(&self) -> impl Iterator<Item = Poly> {
        let (engine, own) = (&self.ring.engine, self.own_variables());
        let mut terms = self.poly.terms().peekable();
        std::iter::from_fn(move || {
            let first = terms.peek()?.1;
            let is_alike = |m| engine.monoid().decode(m).take(own).eq(engine.monoid().decode(first).take(own));
            let mut run = engine.terms(1);
            while let Some((c, monomial)) = terms.next_if(|(_, monomial)| is_alike(monomial)) {
                run.push(c.clone(), monomial);
            }
            Some(run.finish())
        })
    }

    /// The first terms, as exponents of the ring's own variables and elements of its coefficient ring.
    pub fn own_terms(&self, limit: usize) -> Result<Vec<(Exponents, Poly)>> {
        let (monoid, own, below) = (self.ring.engine.monoid(), self.own_variables(), &self.coefficient_ring().engine);
        let split = |run: Poly| {
            let mut coefficient = below.terms(run.len());
            for (c, monomial) in run.terms() {
                coefficient.push(c.clone(), &below.monoid().encode(&monoid.exponents(monomial)[own..])?);
            }
            Ok((monoid.decode(run.monomial(0)).take(own).collect(), below.collect(coefficient)))
        };
        self.term_runs().take(limit).map(split).collect()
    }
}
