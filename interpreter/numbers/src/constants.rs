//! `pi` and its kin: a symbol, and functions from a precision to a number and to an interval.

use crate::operand::{Precision, Types, to_value};
use m2k_numeric::{Interval, Number};
use m2k_runtime::Vm;
use rug::float::Constant;
use rug::{Complex, Float};

pub fn register(vm: &mut Vm) {
    for (name, constant) in
        [("pi", Constant::Pi), ("EulerConstant", Constant::Euler), ("CatalanConstant", Constant::Catalan)]
    {
        let point = move |bits| Float::with_val(bits, constant).into();
        define(vm, name, point, move |bits| Interval::constant(constant, bits).into());
    }
    let unit = |bits| Number::from(Complex::with_val(bits, (0, 1)));
    define(vm, "ii", unit, move |bits| unit(bits).to_complex_interval(bits).into());
}

fn define(vm: &Vm, name: &str, point: impl Fn(u32) -> Number + 'static, interval: impl Fn(u32) -> Number + 'static) {
    let point = vm.native(move |vm: &mut Vm, bits: Precision| to_value(vm, point(bits.0)));
    let interval = vm.native(move |vm: &mut Vm, bits: Precision| to_value(vm, interval(bits.0)));
    vm.define(name, vm.list_of_class(&vm.state::<Types>().constant, vec![vm.key(name), point, interval]));
}
