//! Turns a typed Rust function into one that takes values. Arguments are counted and checked here.

use crate::{Body, Error, FromValue, Result, Value, Vm};
use std::rc::Rc;

pub trait IntoResult {
    fn into_result(self) -> Result;
}

impl<T: Into<Value>> IntoResult for T {
    fn into_result(self) -> Result {
        Ok(self.into())
    }
}

impl<T: Into<Value>> IntoResult for Result<T> {
    fn into_result(self) -> Result {
        self.map(T::into)
    }
}

/// Implemented for functions of up to six [`FromValue`] parameters, optionally after `&mut Vm`, and for
/// `fn(&mut Vm, &[Value])`, which gets its arguments as they are. `Shape` only tells these apart.
pub trait Builtin<Shape> {
    fn into_body(self) -> Body;
}

/// Calls `run` with exactly `count` values: one parameter gets all arguments as one value, and several get
/// the items of a sequence. Options, if `with_options`, come first and are not counted.
fn with_arity(
    arguments: &[Value],
    count: usize,
    with_options: bool,
    run: &mut dyn FnMut(&[Value]) -> Result,
) -> Result {
    let (options, arguments) = arguments.split_at(usize::from(with_options));
    let count = count - options.len();
    let adjusted = if count == 1 { &[Value::pack(arguments)] } else { Value::unpack(arguments) };
    if adjusted.len() != count {
        return Err(Error::new(format!("expected {count} arguments")));
    }
    if with_options { run(&[options, adjusted].concat()) } else { run(adjusted) }
}

#[inline]
fn argument<T: FromValue>(arguments: &[Value], index: usize) -> Result<T> {
    T::from_value(&arguments[index]).ok_or_else(|| mismatch(T::EXPECTED, index, arguments.len()))
}

#[cold]
fn mismatch(expected: &str, index: usize, count: usize) -> Error {
    match count {
        1 => Error::new(format!("expected {expected}")),
        _ => Error::new(format!("expected argument {} to be {expected}", index + 1)),
    }
}

fn body(count: usize, with_options: bool, run: impl Fn(&mut Vm, &[Value]) -> Result + 'static) -> Body {
    let code = Rc::new(move |vm: &mut Vm, arguments: &[Value]| {
        if arguments.len() == count {
            return run(vm, arguments);
        }
        with_arity(arguments, count, with_options, &mut |arguments| run(vm, arguments))
    });
    if with_options { Body::NativeWithOptions(code) } else { Body::Native(code) }
}

macro_rules! builtin {
    ($count:literal $(, $type:ident $index:literal)*) => {
        impl<F: Fn($($type),*) -> R + 'static, R: IntoResult, $($type: FromValue),*> Builtin<fn($($type),*)> for F {
            fn into_body(self) -> Body {
                body($count, false $(|| $type::IS_OPTIONS)*, move |_, _values| {
                    self($(argument::<$type>(_values, $index)?),*).into_result()
                })
            }
        }

        impl<F: Fn(&mut Vm, $($type),*) -> R + 'static, R: IntoResult, $($type: FromValue),*> Builtin<(Vm, $($type),*)> for F {
            fn into_body(self) -> Body {
                body($count, false $(|| $type::IS_OPTIONS)*, move |vm, _values| {
                    self(vm, $(argument::<$type>(_values, $index)?),*).into_result()
                })
            }
        }
    };
}

builtin!(0);
builtin!(1, A 0);
builtin!(2, A 0, B 1);
builtin!(3, A 0, B 1, C 2);
builtin!(4, A 0, B 1, C 2, D 3);
builtin!(5, A 0, B 1, C 2, D 3, E 4);
builtin!(6, A 0, B 1, C 2, D 3, E 4, G 5);

impl<F: Fn(&mut Vm, &[Value]) -> R + 'static, R: IntoResult> Builtin<Vm> for F {
    fn into_body(self) -> Body {
        Body::Native(Rc::new(move |vm, arguments| self(vm, arguments).into_result()))
    }
}

impl Builtin<Body> for Body {
    fn into_body(self) -> Body {
        self
    }
}
