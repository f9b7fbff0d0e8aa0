//! Between values of the language and the engine's numbers.

use crate::infinity::infinite_sign;
use m2k_arith::Interrupt;
use m2k_numeric::{Evaluator, MAX_PRECISION, Number};
use m2k_runtime::{Double, Error, FromValue, Native, Result, Symbol, Table, Value, Vm, bail};
use rug::{Float, Integer};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// The types of number that the runtime does not know.
pub(crate) struct Types {
    real_interval: Table,
    complex_interval: Table,
    pub constant: Table,
    pub infinite: Table,
    pub indeterminate: Table,
    default_precision: Symbol,
}

pub fn register(vm: &mut Vm) {
    let [real_interval, complex_interval] =
        ["RRi", "CCi"].map(|name| vm.define_type_of_class(name, "InexactNumber", "InexactFieldFamily"));
    let [constant, infinite, indeterminate] =
        ["Constant", "InfiniteNumber", "IndeterminateNumber"].map(|name| vm.define_type(name, "Number"));
    let default_precision = vm.define_variable("defaultPrecision", 53);
    vm.set_state(Types { real_interval, complex_interval, constant, infinite, indeterminate, default_precision });
}

/// Turns the engine's errors into the language's, keeping an interrupt an interrupt.
pub trait Raise<T> {
    fn raise(self) -> Result<T>;
}

impl<T> Raise<T> for m2k_arith::Result<T> {
    fn raise(self) -> Result<T> {
        self.map_err(|error| if error == m2k_arith::Error::Interrupted { Error::interrupt() } else { error.into() })
    }
}

/// A real or complex interval.
struct Enclosure(Number);

impl Native for Enclosure {
    fn hash_code(&self) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        self.0.ends().map(|end| end.to_real(53).to_f64().to_bits()).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn equals(&self, other: &dyn Native) -> bool {
        other.downcast().is_some_and(|Enclosure(other)| {
            self.0.precision() == other.precision() && self.0.compare(other).is_some_and(|order| order.is_eq())
        })
    }
}

/// `None` also for constants and infinities, which become numbers only at a given precision.
pub fn to_number(value: &Value) -> Option<Number> {
    Some(match value {
        Value::Int(small) => Integer::from(*small).into(),
        Value::Big(n) => Number::Integer(n.clone()),
        Value::Rational(q) => Number::Rational(q.clone()),
        Value::Double(x) => x.to_float().into(),
        Value::Real(x) => Number::Real(x.clone()),
        Value::Complex(z) => Number::Complex(z.clone()),
        _ => value.native::<Enclosure>()?.0.clone(),
    })
}

pub fn to_value(vm: &Vm, number: Number) -> Value {
    match number {
        Number::Integer(n) => Rc::unwrap_or_clone(n).into(),
        Number::Rational(q) => Value::Rational(q),
        Number::Real(x) => Double::of_float(&x).map_or(Value::Real(x), Value::Double),
        Number::Complex(z) => Value::Complex(z),
        Number::Interval(_) => Value::object(&vm.state::<Types>().real_interval, Enclosure(number)),
        Number::ComplexInterval(_) => Value::object(&vm.state::<Types>().complex_interval, Enclosure(number)),
    }
}

/// For a caller that has the interval's field, but no machine.
pub fn interval_value(field: &Table, interval: Number) -> Value {
    let family = field.parent().handle::<crate::fields::Family>().expect("the parent of an inexact field");
    Value::object(&family.class, Enclosure(interval))
}

/// A number of bits.
#[derive(Clone, Copy)]
pub struct Precision(pub u32);

impl FromValue for Precision {
    const EXPECTED: &'static str = "a precision between 1 and 2^30";

    fn from_value(value: &Value) -> Option<Precision> {
        u32::from_value(value).filter(|bits| (1..=MAX_PRECISION).contains(bits)).map(Precision)
    }
}

pub fn default_precision(vm: &Vm) -> Result<u32> {
    match Precision::from_value(&vm.state::<Types>().default_precision.get()) {
        Some(Precision(bits)) => Ok(bits),
        None => bail!("expected defaultPrecision to be {}", Precision::EXPECTED),
    }
}

pub fn interrupt(vm: &Vm) -> Interrupt {
    Interrupt::new(vm.interrupt.clone())
}

pub fn evaluator(vm: &Vm) -> Result<Evaluator> {
    Ok(Evaluator { default_precision: default_precision(vm)?, interrupt: interrupt(vm) })
}

/// The least precision among `values`, or the default if all are exact.
pub fn common_precision(vm: &Vm, values: &[Value]) -> Result<u32> {
    let least = values.iter().filter_map(|value| to_number(value)?.precision()).min();
    least.map_or_else(|| default_precision(vm), Ok)
}

/// Evaluates a constant or an infinity at `precision`, as an interval if `enclosed`. Other numbers stay as they are.
pub fn evaluate(vm: &mut Vm, value: &Value, precision: u32, enclosed: bool) -> Result<Number> {
    let types = vm.state::<Types>();
    let evaluated = match value.items() {
        _ if let Some(sign) = infinite_sign(vm, value) => Float::with_val(precision, f64::from(sign) / 0.0).into(),
        _ if vm.is_instance(value, &types.indeterminate) => Float::with_val(precision, f64::NAN).into(),
        Some([_, point, interval]) if vm.is_instance(value, &types.constant) => {
            vm.apply(if enclosed { interval } else { point }, &precision.into())?
        }
        _ => value.clone(),
    };
    to_number(&evaluated).ok_or_else(|| Error::new("expected a number"))
}

pub fn has_interval(values: &[Value]) -> bool {
    values.iter().any(|value| value.native::<Enclosure>().is_some())
}

/// The arguments of one operation, with constants evaluated to suit the others.
pub fn operands(vm: &mut Vm, values: &[Value]) -> Result<Vec<Number>> {
    let resolve = |value| match to_number(value) {
        Some(number) => Ok(number),
        None => evaluate(vm, value, common_precision(vm, values)?, has_interval(values)),
    };
    values.iter().map(resolve).collect()
}

pub fn operand(vm: &mut Vm, value: &Value) -> Result<Number> {
    to_number(value).map_or_else(|| evaluate(vm, value, default_precision(vm)?, false), Ok)
}

/// Installs a method that takes one number to another.
pub fn install_unary(vm: &Vm, name: &str, signature: &str, f: impl Fn(&Number) -> m2k_arith::Result<Number> + 'static) {
    vm.install(name, signature, move |vm: &mut Vm, x: Value| {
        let result = f(&operand(vm, &x)?).raise()?;
        Ok(to_value(vm, result))
    });
}

/// Installs a method that takes as many numbers as `signature` has types.
pub fn install_evaluated(
    vm: &Vm,
    name: &str,
    signature: &str,
    f: impl Fn(&Evaluator, &[Number]) -> m2k_arith::Result<Number> + 'static,
) {
    let count = signature.split(' ').count();
    vm.install(name, signature, move |vm: &mut Vm, arguments: &[Value]| {
        let arguments = Value::unpack(arguments);
        if arguments.len() != count {
            bail!("expected {count} arguments");
        }
        let result = f(&evaluator(vm)?, &operands(vm, arguments)?).raise()?;
        Ok(to_value(vm, result))
    });
}
