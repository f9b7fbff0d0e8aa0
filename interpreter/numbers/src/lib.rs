//! Numbers as values of the language. The mathematics is in `m2k-numeric`; `ZZ`'s own ring operations are in
//! `m2k-builtins`.

mod arithmetic;
mod constants;
mod conversion;
mod fields;
mod functions;
mod infinity;
mod integers;
mod intervals;
mod operand;
mod primes;
mod printing;
mod random;
mod rounding;
mod small_fractions;

pub use fields::{NumberRing, inexact_field};
pub use infinity::infinity;
pub use operand::{Raise, interval_value, to_number, to_value};
pub use printing::number_format;
pub use random::{random_below, randomize};

use m2k_runtime::Vm;

/// Signatures for `Vm::install`.
const FRACTIONAL: &str = "QQ|RR|CC|RRi|CCi";
const CONCRETE: &str = "ZZ|QQ|RR|CC|RRi|CCi";
const FINITE: &str = "ZZ|QQ|RR|CC|RRi|CCi|Constant";

pub fn register(vm: &mut Vm) {
    m2k_flint::share_allocator();
    operand::register(vm);
    fields::register(vm);
    constants::register(vm);
    arithmetic::register(vm);
    infinity::register(vm);
    conversion::register(vm);
    rounding::register(vm);
    functions::register(vm);
    intervals::register(vm);
    integers::register(vm);
    primes::register(vm);
    random::register(vm);
    printing::register(vm);
}
