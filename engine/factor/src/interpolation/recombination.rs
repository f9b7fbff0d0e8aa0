//! Over a finite field, which factors of an image in T belong to one factor in T and x.
//!
//! For a true factor g of F, the product F g' / g is a polynomial in x of no higher degree than F, and it is additive
//! in g. So its later orders give linear conditions on the lifted factors (Lecerf, "Sharp precision in Hensel lifting
//! for bivariate polynomial factorization").

use fastrand::Rng;
use m2k_flint::matrix::Dense as DenseMatrix;

use super::dense::{Dense, Modulus};
use super::hensel::{Series, expansion, lift_series, times_binomial};
use super::zippel::Bivariate;

const EXTRA_ORDERS: usize = 3;

/// Products of the `factors` of the image where x is `base`. Each true factor has a product of these as its image.
pub(super) fn combined(
    modulus: Modulus,
    image: &Bivariate,
    base: u64,
    factors: &[Dense],
    random: &mut Rng,
) -> Option<Vec<Dense>> {
    let orders = image.range.len() + EXTRA_ORDERS;
    let lifted = lift_series(modulus, &expansion(modulus, image, base, orders)?, factors)?;
    let mut conditions = DenseMatrix::zero(0, factors.len());
    for _ in 0..factors.len() + 2 {
        let columns = additive_parts(modulus, &lifted, random.u64(1..modulus.prime), image);
        for order in image.range.len()..orders {
            conditions.entries.extend(columns.iter().map(|column| (column[order] as u32).into()));
            conditions.rows += 1;
        }
    }
    // If the solutions are spanned by disjoint sets, a row of the echelon form equates two members of one.
    let mut products: Vec<Option<Dense>> = factors.iter().cloned().map(Some).collect();
    for row in conditions.echelon_form(Some(modulus.prime as u32)).entries.chunks(factors.len()) {
        match (0..row.len()).filter(|&i| !row[i].is_zero()).collect::<Vec<_>>()[..] {
            [] => {}
            [pivot, free] => products[free] = Some(modulus.product(&products[pivot].take()?, products[free].as_ref()?)),
            _ => return None,
        }
    }
    Some(products.into_iter().flatten().collect())
}

/// For each factor g, the series of F g' / g where T is `point`, with F made a polynomial in x.
fn additive_parts(modulus: Modulus, lifted: &[Series], point: u64, image: &Bivariate) -> Vec<Dense> {
    let (orders, powers) = (lifted[0].len(), modulus.powers(point, &(0..image.levels().len() as i32)));
    let slopes: Dense = powers.iter().zip(0..).map(|(&power, k)| modulus.mul(power, k)).collect();
    let at = |series: &Series, numbers: &Dense| series.iter().map(|order| modulus.dot(order, numbers)).collect();
    let times = |a: &Dense, b: &Dense| {
        let mut product = modulus.product(a, b);
        product.resize(orders, 0);
        product
    };
    let values: Vec<Dense> = lifted.iter().map(|series| at(series, &powers)).collect();
    let mut after = vec![vec![1]];
    values[1..].iter().rev().for_each(|value| after.push(times(value, &after[after.len() - 1])));
    let mut before = times(&vec![1], &vec![1]);
    times_binomial(modulus, &mut before, -image.range.start);
    let part = |((series, value), after): ((&Series, &Dense), &Dense)| {
        let part = times(&times(&before, after), &at(series, &slopes));
        before = times(&before, value);
        part
    };
    lifted.iter().zip(&values).zip(after.iter().rev()).map(part).collect()
}
