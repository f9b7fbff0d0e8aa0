//! Elementary and special functions, and `integrate`.

use crate::operand::{Raise, common_precision, evaluate, evaluator, install_evaluated, operand, to_value};
use m2k_numeric::{Evaluator, Function, Kind, Number};
use m2k_runtime::{Double, Result, Value, Vm, bail};
use rug::Float;

const UNARY: [(&str, Function); 31] = [
    ("sqrt", Function::Sqrt),
    ("exp", Function::Exp),
    ("expm1", Function::Expm1),
    ("log", Function::Log),
    ("log1p", Function::Log1p),
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tan", Function::Tan),
    ("sec", Function::Sec),
    ("csc", Function::Csc),
    ("cot", Function::Cot),
    ("sinh", Function::Sinh),
    ("cosh", Function::Cosh),
    ("tanh", Function::Tanh),
    ("sech", Function::Sech),
    ("csch", Function::Csch),
    ("coth", Function::Coth),
    ("asin", Function::Asin),
    ("acos", Function::Acos),
    ("atan", Function::Atan),
    ("asinh", Function::Asinh),
    ("acosh", Function::Acosh),
    ("atanh", Function::Atanh),
    ("Gamma", Function::Gamma),
    ("lngamma", Function::LogGamma),
    ("Digamma", Function::Digamma),
    ("zeta", Function::Zeta),
    ("erf", Function::Erf),
    ("erfc", Function::Erfc),
    ("inverseErf", Function::InverseErf),
    ("eint", Function::ExponentialIntegral),
];

const BINARY: [(&str, Function); 7] = [
    ("agm", Function::Agm),
    ("BesselJ", Function::BesselJ),
    ("BesselY", Function::BesselY),
    ("Beta", Function::Beta),
    ("polylog", Function::Polylog),
    ("Gamma", Function::UpperGamma),
    ("regularizedGamma", Function::RegularizedGamma),
];

pub fn register(vm: &mut Vm) {
    let (two, three) = ("Number Number", "Number Number Number");
    for (name, function) in UNARY {
        install_evaluated(vm, name, "Number", move |evaluator, x| evaluator.unary(function, &x[0]));
    }
    vm.install("sqrt", "RR", |vm: &mut Vm, x: Value| match x {
        Value::Double(x) if let Some(root) = Double::normal(x.get().sqrt()) => Ok(Value::Double(root)),
        _ => evaluator(vm)?.unary(Function::Sqrt, &operand(vm, &x)?).raise().map(|root| to_value(vm, root)),
    });
    for (name, function) in [("acot", Function::Atan), ("acoth", Function::Atanh)] {
        install_evaluated(vm, name, "Number", move |evaluator, x| {
            evaluator.unary(function, &Number::from(1).over(&x[0])?)
        });
    }
    for (name, function) in BINARY {
        install_evaluated(vm, name, two, move |evaluator, x| evaluator.by_balls(function, x));
    }
    install_evaluated(vm, "regularizedBeta", three, |evaluator, x| evaluator.by_balls(Function::RegularizedBeta, x));
    install_evaluated(vm, "inverseRegularizedBeta", three, |evaluator, x| {
        evaluator.inverse(Function::RegularizedBeta, x)
    });
    install_evaluated(vm, "inverseRegularizedGamma", two, |evaluator, x| {
        evaluator.inverse(Function::RegularizedGamma, x)
    });
    install_evaluated(vm, "log", two, |evaluator, x| evaluator.logarithm(&x[0], &x[1]));
    install_evaluated(vm, "atan2", two, |evaluator, x| evaluator.atan2(&x[0], &x[1]));
    install_evaluated(vm, "!", "QQ|RR|Constant", |evaluator, x| {
        evaluator.unary(Function::Gamma, &x[0].plus(&1.into())?)
    });
    install_evaluated(vm, "binomial", two, |evaluator, x| binomial(evaluator, &x[0], &x[1]));
    vm.install("integrate", "Function Number Number", integrate);
}

/// A falling product for an integer `k`, and otherwise a quotient of gamma functions.
fn binomial(evaluator: &Evaluator, n: &Number, k: &Number) -> m2k_arith::Result<Number> {
    let one = Number::from(1);
    match k {
        Number::Integer(k) if let Some(k) = k.to_i32() => {
            (0..k).try_fold(Number::from(i32::from(k >= 0)), |product, i| {
                evaluator.interrupt.check()?;
                product.times(&n.minus(&i.into())?)?.over(&(i + 1).into())
            })
        }
        _ => {
            let beta = evaluator.by_balls(Function::Beta, &[k.plus(&one)?, n.minus(k)?.plus(&one)?])?;
            one.over(&beta.times(&n.plus(&one)?)?)
        }
    }
}

fn integrate(vm: &mut Vm, f: Value, from: Value, to: Value) -> Result {
    let precision = common_precision(vm, &[from.clone(), to.clone()])?;
    let mut limit = |limit| match evaluate(vm, &limit, precision, false)? {
        limit if limit.kind() <= Kind::Real && limit.all_floats(|x| !x.is_nan()) => Ok(limit.to_real(precision)),
        _ => bail!("expected the limits of integration to be real"),
    };
    let (from, to) = (limit(from)?, limit(to)?);
    let mut is_complex = false;
    let mut integrand = |x: Float| -> Result<_> {
        vm.poll()?;
        let y = vm.apply(&f, &x.into())?;
        let y = evaluate(vm, &y, precision, false)?;
        if y.kind().is_interval() {
            return Err(m2k_arith::Error::unsupported("integrating a function whose values are intervals")).raise();
        }
        is_complex |= y.kind().is_complex();
        Ok(y.to_complex(precision))
    };
    let integral = m2k_numeric::integrate(&mut integrand, &from, &to)?;
    Ok(if is_complex { integral.into() } else { integral.into_real_imag().0.into() })
}
