//! Reduces a few rows at once in a field that has no vector kernel.

use super::block::{BlockReducer, Load};
use super::{Arithmetic, NONE, Row};
use m2k_arith::Result;

pub const LANES: usize = 4;

/// The values on the output columns, padded with zeros to `length`. `sums` is scratch space.
pub fn reduce<A: Arithmetic>(
    reducer: &BlockReducer<A>,
    load: Load,
    length: usize,
    sums: &mut Vec<[A::Sum; LANES]>,
) -> Result<Vec<Vec<A::Value>>> {
    let (field, matrix, arithmetic) = (reducer.field, reducer.matrix, reducer.field.arithmetic);
    sums.clear();
    sums.resize(matrix.width, Default::default());
    let (rows, mut random) = match load {
        Load::Rows(range) => (&matrix.rows[range], None),
        Load::Random(seed) => (&matrix.rows[..], Some(fastrand::Rng::with_seed(seed))),
    };
    for (index, row) in rows.iter().enumerate() {
        field.interrupt.check()?;
        let multipliers = std::array::from_fn(|lane| match &mut random {
            Some(random) => arithmetic.random(random),
            None if lane == index => A::ONE,
            None => A::Value::default(),
        });
        add_tail(arithmetic, sums, row, multipliers);
        if row.lead != NONE {
            add_tail(arithmetic, sums, &Row { columns: &[row.lead], coefficients: &[A::ONE], ..*row }, multipliers);
        }
    }
    for row in &matrix.reducers {
        let lead = &mut sums[row.lead as usize];
        if *lead != [A::Sum::default(); LANES] {
            field.interrupt.check()?;
            let multipliers = lead.map(|sum| arithmetic.neg(arithmetic.settle(sum)));
            *lead = multipliers.map(|multiplier| arithmetic.accumulate(A::Sum::default(), multiplier, A::ONE));
            add_tail(arithmetic, sums, row, multipliers);
        }
    }
    let read = |lane: usize| {
        let mut values = vec![A::Value::default(); length];
        let outputs = reducer.outputs.iter().map(|&column| sums[column as usize][lane]);
        for (value, sum) in values.iter_mut().zip(outputs).filter(|(_, sum)| *sum != A::Sum::default()) {
            *value = arithmetic.settle(sum);
        }
        values
    };
    Ok((0..if random.is_some() { LANES } else { rows.len() }).map(read).collect())
}

#[inline(never)]
fn add_tail<A: Arithmetic>(
    arithmetic: &A,
    sums: &mut [[A::Sum; LANES]],
    row: &Row<A::Value>,
    multipliers: [A::Value; LANES],
) {
    for (&column, &coefficient) in row.columns.iter().zip(row.coefficients) {
        for (sum, multiplier) in sums[column as usize].iter_mut().zip(multipliers) {
            *sum = arithmetic.accumulate(*sum, multiplier, coefficient);
        }
    }
}
