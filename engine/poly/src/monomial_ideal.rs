use m2k_arith::{Interrupt, Result};

use crate::{Exponents, Matrix, Ring};

/// A monomial ideal, as the exponents of its minimal generators.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MonomialIdeal {
    variables: usize,
    generators: Vec<Exponents>,
}

#[inline]
pub(crate) fn divides(a: &[i32], b: &[i32]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b)
}

/// A bit for each variable that occurs: a quick way to rule out divisibility.
#[inline]
pub(crate) fn support_mask(exponents: &[i32]) -> u64 {
    exponents.iter().enumerate().fold(0, |mask, (variable, &e)| mask | u64::from(e > 0) << (variable % 64))
}

impl MonomialIdeal {
    pub fn new(variables: usize, monomials: impl IntoIterator<Item = Exponents>) -> Self {
        Self::minimized(variables, monomials, || false)
    }

    /// Once `gives_up` holds, the remaining monomials are left out.
    fn minimized(
        variables: usize,
        monomials: impl IntoIterator<Item = Exponents>,
        gives_up: impl Fn() -> bool,
    ) -> Self {
        let mut monomials: Vec<Exponents> = monomials.into_iter().collect();
        monomials.sort_by_cached_key(|monomial| monomial.iter().map(|&e| i64::from(e)).sum::<i64>());
        let (mut generators, mut masks) = (Vec::<Exponents>::new(), Vec::new());
        for monomial in monomials.into_iter().take_while(|_| !gives_up()) {
            let mask = support_mask(&monomial);
            if !masks
                .iter()
                .zip(&generators)
                .any(|(other, generator)| other & !mask == 0 && divides(generator, &monomial))
            {
                masks.push(mask);
                generators.push(monomial);
            }
        }
        Self { variables, generators }
    }

    /// The monomials that vanish in `ring`, or lead its relations.
    fn relations_of(ring: &Ring) -> Vec<Exponents> {
        let leads = ring.relations().iter().filter_map(|f| Some(ring.monoid().exponents(f.lead()?.1)));
        leads.chain(ring.skew_variables().iter().map(|&variable| pure_power(ring.variables(), variable, 2))).collect()
    }

    /// For each row, the ideal of the columns' lead monomials in that row and of the ring's relations.
    pub fn of_lead_terms(matrix: &Matrix) -> Vec<Self> {
        let ring = matrix.ring();
        let mut rows = vec![Self::relations_of(ring); matrix.row_count()];
        for term in matrix.columns().iter().filter_map(|column| column.lead(ring, matrix.target())) {
            rows[term.row].push(ring.monoid().exponents(term.monomial));
        }
        rows.into_iter().map(|monomials| Self::new(ring.variables(), monomials)).collect()
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn generators(&self) -> &[Exponents] {
        &self.generators
    }

    pub fn contains(&self, monomial: &[i32]) -> bool {
        self.generators.iter().any(|generator| divides(generator, monomial))
    }

    pub fn radical(&self) -> Self {
        Self::new(self.variables, self.generators.iter().map(|g| g.iter().map(|&e| e.min(1)).collect()))
    }

    pub fn intersect(&self, other: &Self, interrupt: &Interrupt) -> Result<Self> {
        let (shared, own): (Vec<_>, Vec<_>) = self.generators.iter().cloned().partition(|g| other.contains(g));
        let mut monomials = shared;
        for a in &own {
            interrupt.check()?;
            let multiples = other.generators.iter().map(|b| a.iter().zip(b).map(|(a, b)| *a.max(b)).collect());
            monomials.extend(Self::new(self.variables, multiples).generators);
        }
        let intersection = Self::minimized(self.variables, monomials, || interrupt.is_set());
        interrupt.check().map(|()| intersection)
    }

    /// The colon ideal by a monomial.
    pub fn quotient(&self, monomial: &[i32]) -> Self {
        let lower = |g: &Exponents| g.iter().zip(monomial).map(|(a, b)| a.saturating_sub(*b).max(0)).collect();
        Self::new(self.variables, self.generators.iter().map(lower))
    }

    /// The Alexander dual with respect to `corner`, which every generator divides.
    pub fn alexander_dual(&self, corner: &[i32], interrupt: &Interrupt) -> Result<Self> {
        let mut dual = Self::new(self.variables, [Exponents::from_elem(0, self.variables)]);
        for generator in &self.generators {
            let occurring = generator.iter().enumerate().filter(|(_, e)| **e > 0);
            let powers = occurring.map(|(v, e)| pure_power(self.variables, v, corner[v] - e + 1));
            dual = dual.intersect(&Self::new(self.variables, powers), interrupt)?;
        }
        Ok(dual)
    }

    /// The least number of variables that meet every generator; none for the unit ideal.
    pub fn codimension(&self, interrupt: &Interrupt) -> Result<Option<usize>> {
        let support = |g: &Exponents| (0..self.variables).filter(|&variable| g[variable] > 0).collect::<Vec<_>>();
        let supports: Vec<_> = self.radical().generators.iter().map(support).collect();
        let mut best = self.variables + 1;
        smallest_cover(supports, 0, &mut best, interrupt)?;
        Ok((best <= self.variables).then_some(best))
    }
}

pub(crate) fn pure_power(variables: usize, variable: usize, exponent: i32) -> Exponents {
    let mut exponents = Exponents::from_elem(0, variables);
    exponents[variable] = exponent;
    exponents
}

/// Branch and bound: one of the variables of a smallest set is in the cover, and the earlier ones are not.
fn smallest_cover(mut sets: Vec<Vec<usize>>, chosen: usize, best: &mut usize, interrupt: &Interrupt) -> Result<()> {
    interrupt.check()?;
    sets.sort_by_key(Vec::len);
    let Some(smallest) = sets.first().cloned() else {
        *best = chosen.min(*best);
        return Ok(());
    };
    // Pairwise disjoint sets each need a variable of their own.
    let (mut used, mut needed) = (Vec::new(), 0);
    for set in &sets {
        if !set.iter().any(|variable| used.contains(variable)) {
            used.extend_from_slice(set);
            needed += 1;
        }
    }
    for variable in smallest {
        if chosen + needed >= *best {
            break;
        }
        let unmet = sets.iter().filter(|set| !set.contains(&variable)).cloned().collect();
        smallest_cover(unmet, chosen + 1, best, interrupt)?;
        sets.iter_mut().for_each(|set| set.retain(|&other| other != variable));
    }
    Ok(())
}
