//! The finest grading for which a problem is homogeneous.
//!
//! Ideals of minors, of products of generic matrices or of binomials have many more degrees than their ring says. The
//! matrix of a round is then a direct sum, whose summands can be made and reduced apart.

use crate::problem::Problem;
use m2k_arith::{Result, Zp};
use m2k_poly::Commutation;

/// Finding the grading takes the cube of this many steps.
const MOST_VARIABLES: usize = 256;
const PRIME: u32 = (1 << 31) - 1;

/// One general linear form in the degrees, modulo a prime. Degrees that it confuses only share a matrix.
pub struct FineGrading {
    field: Zp,
    weights: Vec<u32>,
    /// The degree of each component, as the exponents of a monomial that has it.
    shifts: Vec<Vec<i64>>,
}

impl FineGrading {
    /// None unless it is finer than the grading by which work is ordered.
    pub fn find(problem: &Problem) -> Result<Option<Self>> {
        let (ring, count) = (&problem.ring, problem.ring.variables());
        if !problem.homogeneous || count > MOST_VARIABLES || matches!(ring.commutation(), Commutation::Weyl { .. }) {
            return Ok(None);
        }
        let mut forms: Vec<Vec<u32>> = (0..count).map(|i| (0..count).map(|j| u32::from(i == j)).collect()).collect();
        let mut grading = Self { field: Zp::new(PRIME), weights: Vec::new(), shifts: component_shifts(problem) };
        let relations: Vec<_> = ring.relations().iter().map(|f| m2k_poly::Vector::single(0, f.clone())).collect();
        let (mut random, mut is_settled) = (fastrand::Rng::with_seed(0), false);
        grading.mix(&forms, &mut random);
        // The weights change on the way, so it ends with a pass in which they do not.
        while !std::mem::replace(&mut is_settled, true) {
            for vector in problem.generators.iter().chain(&relations) {
                ring.interrupt().check()?;
                let mut first = None;
                for term in vector.terms() {
                    let mut degree = grading.degree(term.row, ring.monoid().decode(term.monomial));
                    let first: &Vec<i64> = first.get_or_insert_with(|| degree.clone());
                    degree.iter_mut().zip(first).for_each(|(own, first)| *own -= first);
                    if grading.value(&grading.weights, &degree) != 0 {
                        grading.restrict(&mut forms, &degree);
                        grading.mix(&forms, &mut random);
                        is_settled = false;
                    }
                    if forms.len() <= 1 {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(grading))
    }

    /// The same for terms of one degree.
    pub fn class(&self, component: usize, exponents: &[i32]) -> u32 {
        self.value(&self.weights, &self.degree(component, exponents.iter().copied()))
    }

    fn degree(&self, component: usize, exponents: impl Iterator<Item = i32>) -> Vec<i64> {
        exponents.zip(&self.shifts[component]).map(|(e, shift)| i64::from(e) + shift).collect()
    }

    fn value(&self, form: &[u32], degree: &[i64]) -> u32 {
        let products = form.iter().zip(degree).map(|(&weight, &e)| i128::from(weight) * i128::from(e));
        products.sum::<i128>().rem_euclid(PRIME.into()) as u32
    }

    fn add_multiple(&self, form: &mut [u32], factor: u32, other: &[u32]) {
        form.iter_mut().zip(other).for_each(|(sum, &c)| *sum = self.field.add(*sum, self.field.mul(factor, c)));
    }

    fn mix(&mut self, forms: &[Vec<u32>], random: &mut fastrand::Rng) {
        let mut weights = vec![0; self.shifts.first().map_or(0, Vec::len)];
        forms.iter().for_each(|form| self.add_multiple(&mut weights, random.u32(1..PRIME), form));
        self.weights = weights;
    }

    /// Leaves a basis of the combinations of `forms` that vanish at `degree`, where one of them does not.
    fn restrict(&self, forms: &mut Vec<Vec<u32>>, degree: &[i64]) {
        let place = forms.iter().position(|form| self.value(form, degree) != 0).expect("the weights do not vanish");
        let pivot = forms.swap_remove(place);
        let scale = self.field.neg(self.field.inverse(self.value(&pivot, degree)));
        for form in forms {
            let factor = self.field.mul(scale, self.value(form, degree));
            self.add_multiple(form, factor, &pivot);
        }
    }
}

/// Shifts that give the entries of a generator one degree, for the generators of a spanning forest.
fn component_shifts(problem: &Problem) -> Vec<Vec<i64>> {
    let (monoid, mut users) = (problem.ring.monoid(), vec![Vec::new(); problem.components()]);
    for generator in &problem.generators {
        generator.entries().iter().for_each(|(row, f)| users[*row].push((generator, f)));
    }
    let mut shifts: Vec<Option<Vec<i64>>> = vec![None; users.len()];
    for root in 0..users.len() {
        let mut pending: Vec<_> =
            shifts[root].is_none().then(|| (root, vec![0; monoid.variables()])).into_iter().collect();
        shifts[root].get_or_insert_with(|| vec![0; monoid.variables()]);
        while let Some((row, shift)) = pending.pop() {
            for (generator, own) in &users[row] {
                for (other_row, other) in generator.entries() {
                    if shifts[*other_row].is_none() {
                        let exponents = monoid.decode(own.monomial(0)).zip(monoid.decode(other.monomial(0)));
                        let found: Vec<i64> =
                            shift.iter().zip(exponents).map(|(s, (a, b))| s + i64::from(a) - i64::from(b)).collect();
                        shifts[*other_row] = Some(found.clone());
                        pending.push((*other_row, found));
                    }
                }
            }
        }
    }
    shifts.into_iter().flatten().collect()
}
