//! Random numbers and choices. After `setRandomSeed` they are Macaulay2's own, so each draw counts.

use crate::fields::NumberRing;
use crate::operand::{Raise, to_value};
use m2k_numeric::{ComplexInterval, Interval, Kind, Number, nearest_fraction};
use m2k_runtime::{List, Options, Result, Table, Text, Value, Vm, bail, checked_length};
use rug::rand::RandState;
use rug::{Complex, Float, Integer, Rational};
use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

/// Seeding takes a while, so it waits for the first draw.
struct Generator {
    pending_seed: Option<Integer>,
    state: RandState<'static>,
}

pub fn register(vm: &mut Vm) {
    vm.define_variable("randomSeed", 0);
    restart(vm, Some(0.into()));
    vm.install("setRandomSeed", "ZZ", set_seed);
    vm.install("setRandomSeed", "String", |vm: &mut Vm, text: Text| {
        set_seed(vm, text.iter().fold(Integer::new(), |seed, byte| seed * 101 + byte))
    });
    vm.install_method(
        &vm.global("setRandomSeed"),
        &[],
        vm.native(|vm: &mut Vm| {
            restart(vm, None);
            vm.call_named("printerr", &["initializing random seed".into()])
        }),
    );

    let (no, null) = (Value::False, Value::Null);
    let options = [
        ("CoefficientRing", null),
        ("Density", 1.into()),
        ("Height", 10.into()),
        ("MaximalRank", no.clone()),
        ("UpperTriangular", no),
    ];
    vm.method_with_options("random", &options);
    vm.install("random", "ZZ", |vm: &mut Vm, _: Options, bound: Integer| random_below(vm, &bound));
    vm.install("random", "ZZ ZZ", |vm: &mut Vm, _: Options, low: Integer, high: Integer| {
        if low > high {
            bail!("random: empty range");
        }
        Ok(random_below(vm, &(high - &low + 1))? + low)
    });
    vm.install("random", "RR", |vm: &mut Vm, _: Options, bound: Rc<Float>| uniform(vm, bound.prec()) * &*bound);
    vm.install("random", "RR RR", |vm: &mut Vm, _: Options, low: Rc<Float>, high: Rc<Float>| {
        let length = Float::with_val(low.prec().min(high.prec()), &*high - &*low);
        uniform(vm, length.prec()) * length + &*low
    });
    vm.install("random", "QQ", |vm: &mut Vm, options: Options, bound: Rational| {
        let x = Number::from(uniform(vm, 53) * bound).to_rational().raise()?;
        Ok(nearest_fraction(&x, &height(vm, &options)?))
    });
    vm.install("random", "Type", random_instance);
    vm.private_function("rawRandomRRNormal", |vm: &mut Vm, bits: crate::operand::Precision| {
        draw(vm, |state| Float::with_val(bits.0, Float::random_normal(state)))
    });

    vm.install("randomElement", "List", |vm: &mut Vm, items: List| {
        if items.is_empty() {
            bail!("expected a nonempty list");
        }
        Ok(items[index_below(vm, items.len())].clone())
    });
    vm.install("shuffle", "List", |vm: &mut Vm, list: Value| {
        shuffled(vm, &list).map(|items| vm.list_like(&list, items))
    });
    vm.install("shuffle", "MutableList", |vm: &mut Vm, list: Value| {
        for (index, item) in shuffled(vm, &list)?.iter().enumerate() {
            vm.store(&list, &index.into(), item)?;
        }
        Ok(list)
    });
    vm.install("randomSubset", "ZZ", |vm: &mut Vm, count: u32| {
        checked_length(count.into())?;
        let bits = draw(vm, |state| Integer::from(Integer::random_bits(count, state)));
        Ok((0..count).filter(|&index| bits.get_bit(index)).collect::<Value>())
    });
    vm.install("randomSubset", "ZZ ZZ", subset_of_size);
}

fn restart(vm: &mut Vm, pending_seed: Option<Integer>) {
    vm.set_state(RefCell::new(Generator { pending_seed, state: RandState::new() }));
}

/// Starts from a seed that differs from run to run.
pub fn randomize(vm: &mut Vm) {
    let seed = RandomState::new().hash_one(()) >> 32;
    vm.symbol("randomSeed").set(seed.into());
    restart(vm, Some(seed.into()));
}

fn set_seed(vm: &mut Vm, seed: Integer) -> Result<Integer> {
    vm.symbol("randomSeed").set(seed.clone().into());
    restart(vm, Some(seed.clone().abs()));
    vm.call_named("printerr", &[format!("setting random seed to {seed}").into()])?;
    Ok(seed)
}

fn draw<T>(vm: &Vm, from: impl FnOnce(&mut RandState) -> T) -> T {
    let generator = vm.state::<RefCell<Generator>>();
    let Generator { pending_seed, state } = &mut *generator.borrow_mut();
    if let Some(seed) = pending_seed.take() {
        state.seed(&seed);
    }
    from(state)
}

pub fn random_below(vm: &Vm, bound: &Integer) -> Result<Integer> {
    if *bound <= 0 {
        bail!("random: expected a positive integer");
    }
    Ok(draw(vm, |state| bound.random_below_ref(state).into()))
}

fn index_below(vm: &Vm, length: usize) -> usize {
    draw(vm, |state| Integer::from(length).random_below(state)).to_usize_wrapping()
}

/// In [0, 1).
fn uniform(vm: &Vm, precision: u32) -> Float {
    draw(vm, |state| Float::with_val(precision, Float::random_bits(state)))
}

fn height(vm: &Vm, options: &Options) -> Result<Integer> {
    match options.get::<Integer>(vm, "Height")? {
        height if height > 0 => Ok(height),
        _ => bail!("expected option Height to be positive"),
    }
}

/// A type that is no ring of numbers may have a function under the key `random`.
fn random_instance(vm: &mut Vm, options: Options, ring: Table) -> Result {
    let Some(NumberRing { kind, precision }) = NumberRing::find(vm, &ring)? else {
        let Some(function) = ring.ancestors().find_map(|class| class.get(&vm.key("random"))) else {
            bail!("no method for making a random instance of this type");
        };
        return vm.apply(&function, &options.0.into());
    };
    let real = || uniform(vm, precision);
    let interval = || {
        let (a, b) = (real(), real());
        Interval::new(a.clone().min(&b), a.max(&b))
    };
    let number = match kind {
        Kind::Integer => random_below(vm, &height(vm, &options)?)?.into(),
        Kind::Rational => loop {
            let height = height(vm, &options)?;
            let (numerator, denominator) = (random_below(vm, &height)? + 1u32, random_below(vm, &height)? + 1u32);
            if numerator.clone().gcd(&denominator) == 1 {
                break Rational::from((numerator, denominator)).into();
            }
        },
        Kind::Real => real().into(),
        Kind::Complex => Complex::from((real(), real())).into(),
        Kind::Interval => interval().into(),
        Kind::ComplexInterval => ComplexInterval { real: interval(), imaginary: interval() }.into(),
    };
    Ok(to_value(vm, number))
}

fn shuffled(vm: &Vm, list: &Value) -> Result<Vec<Value>> {
    let mut items = list.to::<List>()?.to_vec();
    for index in 1..items.len() {
        vm.poll()?;
        items.swap(index, index_below(vm, index + 1));
    }
    Ok(items)
}

/// Knuth's selection sampling (Algorithm S).
fn subset_of_size(vm: &mut Vm, count: usize, size: i64) -> Result<Vec<usize>> {
    let Some(size) = checked_length(size).ok().filter(|&size| size <= count) else {
        bail!("expected an integer between 0 and {count}");
    };
    let mut chosen = Vec::new();
    for index in 0..count {
        if chosen.len() == size {
            break;
        }
        vm.poll()?;
        // Macaulay2 draws two numbers for each element, and uses the first.
        let (chance, _) = (uniform(vm, 53), uniform(vm, 53));
        if chance * (count - index) < size - chosen.len() {
            chosen.push(index);
        }
    }
    Ok(chosen)
}
