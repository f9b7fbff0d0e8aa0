use std::iter::repeat_n;

use m2k_arith::{Error, Result, Scalar};

use crate::{Degree, Exponents, Matrix, MonomialIdeal, Poly, Vector};

/// Which standard monomials to list.
pub struct BasisRequest {
    /// Bounds on the degree. One that is shorter than the ring's degrees bounds only their first entries.
    pub lowest: Option<Degree>,
    pub highest: Option<Degree>,
    /// The variables that may occur.
    pub variables: Vec<usize>,
    pub limit: Option<usize>,
    /// Whether to list too the generators whose degree exceeds the bounds.
    pub truncate: bool,
}

struct Search<'a> {
    basis: &'a Matrix,
    request: &'a BasisRequest,
    /// A linear form on degrees that no variable lowers, and its greatest useful value.
    heft: Degree,
    ceiling: Option<i64>,
    /// The least by which a variable raises the heft.
    least_step: i64,
    /// The entries of degrees that no variable lowers, with their upper bounds.
    caps: Vec<(usize, i64)>,
    found: Vec<Vector>,
}

impl Matrix {
    /// The monomial vectors that the lead terms of this Gröbner basis do not divide, row by row.
    pub fn standard_monomials(&self, request: &BasisRequest) -> Result<Matrix> {
        let (ring, monoid) = (self.ring(), self.ring().monoid());
        let bounded = request.highest.as_ref().or(request.lowest.as_ref()).map_or(0, |bound| bound.len());
        let heft: Degree = match monoid.heft() {
            Some(heft) if bounded == heft.len() => heft.clone(),
            _ => partial_heft(self, request, bounded),
        };
        let greatest = |(i, &h): (usize, &i64)| {
            Some(h * (if h < 0 { &request.lowest } else { &request.highest }).as_ref()?.get(i)?)
        };
        let ceiling = heft.iter().enumerate().map(greatest).sum::<Option<i64>>().filter(|_| bounded > 0);
        let never_falls = |&(i, _): &(usize, i64)| request.variables.iter().all(|&v| monoid.degrees()[v][i] >= 0);
        let caps = request.highest.iter().flatten().copied().enumerate().filter(never_falls).collect();
        let least_step = request.variables.iter().map(|&v| pairing(&heft, &monoid.degrees()[v])).min().unwrap_or(0);
        let mut search = Search { basis: self, request, heft, ceiling, least_step, caps, found: Vec::new() };
        for (row, ideal) in MonomialIdeal::of_lead_terms(self).iter().enumerate() {
            let mut exponents = Exponents::from_iter(repeat_n(0, ring.variables()));
            if ideal.contains(&exponents) {
                continue;
            }
            if request.limit.is_none() && !request.variables.iter().all(|&variable| search.is_bounded(ideal, variable))
            {
                return Err(Error::invalid("module given is not finite over the base"));
            }
            let mut degree = self.target().degrees()[row].clone();
            if request.truncate && search.ceiling.is_some_and(|ceiling| pairing(&search.heft, &degree) > ceiling) {
                search.found.push(Vector::single(row, ring.one()));
            }
            search.extend(row, ideal, &mut exponents, &mut degree, 0)?;
        }
        Ok(Matrix::from_columns(ring.clone(), self.target().clone(), search.found))
    }
}

fn pairing(heft: &[i64], degree: &[i64]) -> i64 {
    heft.iter().zip(degree).map(|(h, d)| h * d).sum()
}

/// A form on the first entries of degrees that is positive on as many of the variables as a short search finds.
fn partial_heft(basis: &Matrix, request: &BasisRequest, length: usize) -> Degree {
    let monoid = basis.ring().monoid();
    let own = monoid.heft().map(|heft| heft.iter().copied().take(length).collect());
    let candidates = own.into_iter().chain([1, -1, 0].map(|entry| Degree::from_iter(repeat_n(entry, length))));
    let weights =
        |heft: &Degree| request.variables.iter().map(|&v| pairing(heft, &monoid.degrees()[v])).collect::<Vec<_>>();
    let usable = candidates.filter(|heft| weights(heft).iter().all(|&weight| weight >= 0));
    usable.min_by_key(|heft| weights(heft).iter().filter(|&&weight| weight == 0).count()).unwrap_or_default()
}

impl Search<'_> {
    fn is_bounded(&self, ideal: &MonomialIdeal, variable: usize) -> bool {
        let monoid = self.basis.ring().monoid();
        let is_pure = |g: &Exponents| g.iter().enumerate().all(|(other, &e)| (e > 0) == (other == variable));
        let has_weight = self.ceiling.is_some() && pairing(&self.heft, &monoid.degrees()[variable]) > 0;
        !monoid.is_invertible(variable) && (has_weight || ideal.generators().iter().any(is_pure))
    }

    /// Visits a standard monomial, and then its multiples by the variables from `first` on.
    fn extend(
        &mut self,
        row: usize,
        ideal: &MonomialIdeal,
        exponents: &mut Exponents,
        degree: &mut Degree,
        first: usize,
    ) -> Result<()> {
        let (ring, request) = (self.basis.ring(), self.request);
        // The first variable is raised in a loop, to keep the recursion as shallow as the variables are few.
        let mut raised = 0;
        loop {
            ring.interrupt().check()?;
            if self.is_finished(degree) || (raised > 0 && ideal.contains(exponents)) {
                break;
            }
            let above = request.lowest.as_ref().is_none_or(|low| degree.iter().zip(low).all(|(d, low)| d >= low));
            if above && request.highest.as_ref().is_none_or(|high| degree.iter().zip(high).all(|(d, high)| d <= high)) {
                self.found.push(Vector::single(row, Poly::term(Scalar::ONE, &ring.monoid().encode(exponents)?)));
            }
            let Some(&variable) = request.variables.get(first) else { return Ok(()) };
            self.step(variable, 1, exponents, degree);
            raised += 1;
        }
        while raised > 0 {
            self.step(request.variables[first], -1, exponents, degree);
            raised -= 1;
            if self.ceiling.is_some_and(|ceiling| pairing(&self.heft, degree) + self.least_step > ceiling) {
                continue;
            }
            for (index, &variable) in request.variables.iter().enumerate().skip(first + 1) {
                self.step(variable, 1, exponents, degree);
                if !self.is_finished(degree) && !ideal.contains(exponents) {
                    self.extend(row, ideal, exponents, degree, index)?;
                }
                self.step(variable, -1, exponents, degree);
            }
        }
        Ok(())
    }

    fn is_finished(&self, degree: &[i64]) -> bool {
        self.request.limit.is_some_and(|limit| self.found.len() >= limit)
            || self.ceiling.is_some_and(|ceiling| pairing(&self.heft, degree) > ceiling)
            || self.caps.iter().any(|&(i, cap)| degree[i] > cap)
    }

    fn step(&self, variable: usize, by: i32, exponents: &mut Exponents, degree: &mut Degree) {
        exponents[variable] += by;
        let steps = &self.basis.ring().monoid().degrees()[variable];
        degree.iter_mut().zip(steps).for_each(|(entry, step)| *entry += i64::from(by) * step);
    }
}
