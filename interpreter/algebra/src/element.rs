use std::hash::BuildHasher;

use m2k_arith::{Domain, Scalar};
use m2k_numbers::{inexact_field, interval_value, to_number};
use m2k_numeric::IntervalDomain;
use m2k_poly::Poly;
use m2k_runtime::{Error, FromValue, Native, Operator, Result, Value, Vm};

use crate::ring::{Kind, Ring};

/// What a ring element holds. Its ring is its class.
struct Polynomial(Poly);

impl Native for Polynomial {
    fn hash_code(&self) -> Option<u64> {
        Some(rustc_hash::FxBuildHasher.hash_one(&self.0) >> 1)
    }

    fn equals(&self, other: &dyn Native) -> bool {
        other.downcast::<Self>().is_some_and(|other| self.0 == other.0)
    }

    fn length(&self) -> Option<usize> {
        Some(1)
    }
}

/// A ring element or a number, in normal form.
#[derive(Clone)]
pub struct Element {
    pub ring: Ring,
    pub poly: Poly,
}

/// Ring elements only: numbers need `Element::of`.
impl FromValue for Element {
    const EXPECTED: &'static str = "a ring element";

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Object(object) = value else { return None };
        let poly = object.get::<Polynomial>()?.0.clone();
        Some(Self { ring: object.class.ancestors().find_map(|class| Ring::from_value(&class.into()))?, poly })
    }
}

impl From<Element> for Value {
    fn from(element: Element) -> Self {
        element.ring.value(element.poly)
    }
}

pub fn exact_scalar(value: &Value) -> Option<Scalar> {
    match value {
        Value::Int(n) => Some((*n).into()),
        Value::Big(n) => Some((**n).clone().into()),
        Value::Rational(q) => Some((**q).clone().into()),
        _ => None,
    }
}

impl Element {
    pub fn of(vm: &mut Vm, value: &Value) -> Result<Self> {
        let mut floating = |family: &str, bits: u32| {
            let field = vm.binary(const { Operator::named("_") }, &vm.global(family), &bits.into())?;
            Ring::of(vm, &field)
        };
        let (ring, scalar) = match value {
            Value::Double(x) => (floating("RR", 53)?, Scalar::from_doubles([x.get(), 0.0]).unwrap_or_default()),
            Value::Real(x) => (floating("RR", x.prec())?, (**x).clone().into()),
            Value::Complex(z) => (floating("CC", z.prec().0)?, (**z).clone().into()),
            Value::Rational(q) => (Ring::rationals(vm), (**q).clone().into()),
            _ if let Some(interval) = to_number(value).filter(|x| x.kind().is_interval()) => {
                let field = inexact_field(vm, interval.kind(), interval.precision().unwrap_or(1));
                let ring = Ring::of(vm, &field.into())?;
                let scalar = ring.domain().extension::<IntervalDomain>().map(|domain| domain.element(&interval));
                (ring, scalar.transpose()?.unwrap_or_default())
            }
            _ => match (exact_scalar(value), Self::from_value(value)) {
                (Some(n), _) => (Ring::integers(vm), n),
                (_, Some(element)) => return Ok(element),
                _ if vm.is_instance(value, &vm.type_named("Constant")) => {
                    let number = vm.call_named("numeric", std::slice::from_ref(value))?;
                    return Self::of(vm, &number);
                }
                _ => return Err(Error::new("expected a number or a ring element")),
            },
        };
        Ok(Self { poly: ring.engine.constant(scalar), ring })
    }

    /// Another element of the same ring.
    pub fn with(&self, poly: Poly) -> Value {
        self.ring.value(poly)
    }
}

pub fn number(domain: &Domain, scalar: &Scalar) -> Value {
    match (domain, scalar) {
        (Domain::Rationals, _) => scalar.as_rational().unwrap_or_default().into_owned().into(),
        (Domain::Reals(bits), _) => scalar.to_real(*bits).into(),
        (Domain::Complexes(bits), _) => scalar.to_complex(*bits).into(),
        (_, Scalar::Small(n)) => (*n).into(),
        _ => scalar.numerator().into_owned().into(),
    }
}

impl Ring {
    /// The value for a polynomial in normal form.
    pub fn value(&self, poly: Poly) -> Value {
        match self.kind {
            Kind::Numbers => {
                let scalar = poly.coefficients().first().unwrap_or(&Scalar::ZERO);
                match self.domain().extension::<IntervalDomain>() {
                    Some(intervals) => interval_value(self.table(), intervals.number(scalar)),
                    None => number(self.domain(), scalar),
                }
            }
            _ => Value::object(self.table(), Polynomial(poly)),
        }
    }

    /// The value for any polynomial.
    pub fn reduced(&self, poly: Poly) -> Result {
        Ok(self.value(self.engine.reduce(poly)?))
    }
}
