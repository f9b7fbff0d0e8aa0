use m2k_poly::Poly;
use m2k_runtime::{Result, Value, Vm};

use crate::coercion::common;
use crate::element::Element;
use crate::matrix::Entries;
use crate::registry::Registry;
use crate::ring::Ring;

pub fn register(vm: &mut Vm) {
    vm.primitive("engineGcd", |vm: &mut Vm, f: Value, g: Value| {
        let (ring, f, g) = common(vm, "gcd", &f, &g)?;
        ring.reduced(m2k_factor::gcd(&ring.engine, &f, &g)?)
    });
    vm.primitive("engineExtendedGcd", |vm: &mut Vm, f: Value, g: Value| {
        let (ring, f, g) = common(vm, "gcdCoefficients", &f, &g)?;
        let parts: [Poly; 3] = m2k_factor::extended_gcd(&ring.engine, &f, &g)?.into();
        Result::Ok(Value::sequence(parts.map(|part| ring.value(part))))
    });
    vm.primitive("engineFactor", factor);
    vm.primitive("engineFactorsOfEntries", |row: Entries| {
        let factors = |f: &Poly| {
            let found = m2k_factor::factor(&row.ring.engine, f)?.factors;
            Result::Ok(found.into_iter().map(|(factor, _)| row.ring.value(factor)).collect::<Value>())
        };
        row.matrix.rows().concat().iter().map(factors).collect::<Result<Value>>()
    });
    vm.primitive("engineResultant", |vm: &mut Vm, f: Value, g: Value, variable: usize| {
        let (ring, f, g) = common(vm, "resultant", &f, &g)?;
        Result::Ok(m2k_factor::resultant(&ring.engine, &f, &g, variable)?.map(|found| ring.value(found)))
    });
    vm.primitive("engineCharacteristicPolynomial", |matrix: Entries, ring: Ring| {
        Result::Ok(ring.value(m2k_factor::characteristic_polynomial(&ring.engine, &matrix.matrix)?))
    });
    vm.primitive("engineRoots", |f: Element, precision: u32| {
        let found = m2k_factor::roots(&f.ring.engine, &f.poly, precision)?;
        Result::Ok(found.into_iter().map(Value::from).collect::<Value>())
    });
    vm.primitive("engineConwayPolynomial", |prime: u32, degree: u32| {
        m2k_factor::conway_polynomial(prime, degree.min(1 << 16))
    });
}

/// The unit and the pairs of a factor and its multiplicity, in the order in which Macaulay2 lists them.
fn factor(f: Element) -> Result<(Value, Value)> {
    let found = m2k_factor::factor(&f.ring.engine, &f.poly)?;
    Ok((f.with(found.unit), found.factors.into_iter().map(|(factor, count)| (f.with(factor), count)).collect()))
}
