//! The operators on ring elements.

use m2k_groebner::{Computation, Options};
use m2k_poly::{Matrix, Poly};
use m2k_runtime::{Error, FromValue, List, Result, Value, Vm, bail};
use rug::Integer;

use crate::coercion::common;
use crate::element::Element;
use crate::registry::Registry;
use crate::ring::Ring;

/// Installs an operation on two elements of one ring, for every pair of operands that can be brought to one.
pub fn binary(vm: &Vm, name: &'static str, operation: fn(&mut Vm, Ring, Poly, Poly) -> Result) {
    for signature in ["RingElement RingElement|Number", "Number RingElement"] {
        vm.engine_method(name, signature, move |vm: &mut Vm, left: Value, right: Value| {
            let (ring, f, g) = common(vm, name, &left, &right)?;
            operation(vm, ring, f, g)
        });
    }
}

pub fn register(vm: &mut Vm) {
    binary(vm, "+", |_, ring, f, g| ring.linear(ring.engine.add(&f, &g)));
    binary(vm, "-", |_, ring, f, g| ring.linear(ring.engine.sub(&f, &g)));
    binary(vm, "*", |_, ring, f, g| Ok(ring.value(ring.engine.mul(&f, &g)?)));
    binary(vm, "==", |_, _, f, g| Ok((f == g).into()));
    binary(vm, "?", |vm, ring, f, g| {
        let constants = f.as_constant().zip(g.as_constant()).filter(|_| ring.is_field());
        let order = constants.map_or_else(|| ring.engine.compare(&f, &g), |(a, b)| ring.domain().compare(&a, &b));
        Ok(vm.ordering_symbol(Some(order)))
    });
    binary(vm, "/", divide);
    binary(vm, "//", |_, ring, f, g| ring.reduced(ring.div_rem(&f, &g)?.0));
    binary(vm, "%", |_, ring, f, g| ring.reduced(ring.remainder(&f, &g)?));
    binary(vm, "quotientRemainder", |_, ring, f, g| {
        let (quotient, remainder) = ring.div_rem(&f, &g)?;
        Ok((ring.reduced(quotient)?, ring.reduced(remainder)?).into())
    });
    vm.engine_method("/", "RingElement Number", divide_by_number);
    vm.engine_method("-", "RingElement", |f: Element| f.ring.linear(f.ring.engine.neg(&f.poly)));
    vm.engine_method("^", "RingElement ZZ", power);
    vm.engine_method("sumAll", "RingElement List", sum_all);
    vm.primitive("engineInverse", |f: Element| Result::Ok(f.ring.invert(&f.poly)?.map(|inverse| f.with(inverse))));
}

impl Ring {
    /// The value of a linear combination of normal forms, which over a field is one too.
    fn linear(&self, f: Poly) -> Result {
        if self.domain().is_field() { Ok(self.value(f)) } else { self.reduced(f) }
    }

    pub fn invert(&self, f: &Poly) -> Result<Option<Poly>> {
        if self.is_field() && !f.is_zero() {
            return Ok(Some(self.engine.invert_term(f)?));
        }
        match self.engine.invert_term(f) {
            Ok(inverse) => Ok(Some(self.engine.reduce(inverse)?)),
            Err(_) if self.engine.relations().is_empty() && self.engine.skew_variables().is_empty() => Ok(None),
            Err(_) => {
                let (quotient, remainder) = self.div_rem_by_basis(&self.engine.reduce(self.engine.one())?, f)?;
                Ok(remainder.is_zero().then_some(quotient))
            }
        }
    }

    /// Whether one polynomial is a Gröbner basis of the ideal that it generates.
    fn divides_directly(&self) -> bool {
        self.engine.relations().is_empty() && self.engine.skew_variables().is_empty()
    }

    fn remainder(&self, f: &Poly, g: &Poly) -> Result<Poly> {
        if self.divides_directly() || g.is_zero() {
            return Ok(self.div_rem(f, g)?.1);
        }
        let [f, g] = [f, g].map(|f| Matrix::row(self.engine.clone(), [f.clone()]));
        Ok(Computation::complete(&g, Options::default())?.remainder(&f)?.entry(0, 0))
    }

    pub fn div_rem(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        if g.is_zero() {
            if self.is_field() {
                return Ok((Poly::ZERO, f.clone()));
            }
            bail!("cannot use division algorithm dividing by zero");
        }
        if !self.divides_directly() {
            return self.div_rem_by_basis(f, g);
        }
        Ok(self.engine.div_rem(f, g)?)
    }

    fn div_rem_by_basis(&self, f: &Poly, g: &Poly) -> Result<(Poly, Poly)> {
        let [f, g] = [f, g].map(|f| Matrix::row(self.engine.clone(), [f.clone()]));
        let mut basis = Computation::complete(&g, Options { change_matrix: true, ..Options::default() })?;
        let (quotient, remainder) = basis.quotient_remainder(&f)?;
        Ok((quotient.entry(0, 0), remainder.entry(0, 0)))
    }
}

fn divide(vm: &mut Vm, ring: Ring, f: Poly, g: Poly) -> Result {
    if g.is_zero() {
        bail!("division by zero");
    }
    if ring.is_field() {
        return Ok(ring.value(ring.engine.divide_by_constant(&f, &g.coefficients()[0])?));
    }
    let field = vm.call_named("frac", std::slice::from_ref(&ring.0))?.to::<Ring>()?;
    let [f, g] = [f, g].map(|f| ring.value(f));
    let (f, g) = (field.coerce(vm, &f)?, field.coerce(vm, &g)?);
    if !field.is_field() {
        bail!("expected a ring with a field of fractions");
    }
    divide(vm, field, f, g)
}

/// Division by a number stays in the ring.
fn divide_by_number(vm: &mut Vm, f: Value, number: Value) -> Result {
    let (ring, f, g) = common(vm, "/", &f, &number)?;
    match ring.invert(&g)? {
        Some(inverse) => Ok(ring.value(ring.engine.mul(&inverse, &f)?)),
        None => divide(vm, ring, f, g),
    }
}

fn power(f: Element, exponent: Integer) -> Result {
    let engine = &f.ring.engine;
    let mut base = match exponent < 0 {
        true => f.ring.invert(&f.poly)?.ok_or_else(|| Error::new("element is not invertible in this ring"))?,
        false => f.poly.clone(),
    };
    let (mut exponent, mut power) = (exponent.abs(), None);
    // An exponent beyond a word makes sense in a finite ring, and is taken a few bits at a time.
    while exponent.significant_bits() > 62 {
        // The larger power comes first, since an overflow shows there at once.
        let next = engine.pow(&base, 1 << 32)?;
        let low = engine.pow(&base, exponent.to_u32_wrapping().into())?;
        power = Some(power.map_or(Ok(low.clone()), |power| engine.mul(&power, &low))?);
        (base, exponent) = (next, exponent >> 32);
    }
    let high = engine.pow(&base, exponent.to_u64_wrapping())?;
    Ok(f.with(power.map_or(Ok(high.clone()), |power| engine.mul(&power, &high))?))
}

/// The sum of a list, or null unless it holds only elements of one ring and integers.
fn sum_all(vm: &mut Vm, first: Element, items: List) -> Result {
    let mut summands = Vec::with_capacity(items.len());
    for item in items.iter() {
        match Element::from_value(item) {
            Some(element) if element.ring == first.ring => summands.push(element.poly),
            None if item.is_integer() => summands.push(first.ring.coerce(vm, item)?),
            _ => return Ok(Value::Null),
        }
    }
    first.ring.linear(first.ring.engine.sum(&summands)?)
}
