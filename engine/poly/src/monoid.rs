use std::cmp::Ordering;
use std::iter::repeat_n;

use m2k_arith::{Error, Result};
use smallvec::SmallVec;

use crate::{Block, MonomialOrder, Position};

/// An encoded monomial: a row of slots, each a linear form in the exponents.
///
/// Comparing two slices compares the monomials in their order, and adding them multiplies.
pub type Monomial = [i32];
pub type MonomialBuf = SmallVec<i32, 16>;
pub type Exponents = SmallVec<i32, 16>;
/// A multidegree.
pub type Degree = SmallVec<i64, 2>;

/// Where the exponent of a variable is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    slot: usize,
    sign: i32,
    invertible: bool,
}

/// The ordered and graded monomials of a polynomial ring.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monoid {
    order: MonomialOrder,
    places: Vec<Place>,
    /// For each slot, the weight of each variable.
    forms: Vec<Vec<i32>>,
    /// The slots that hold a weighted degree.
    weight_slots: Vec<usize>,
    /// For each GRevLex block, its first variable, whose slot follows from the others, and the block's weight slot.
    redundant: Vec<(usize, usize)>,
    position: (usize, Position),
    degrees: Vec<Degree>,
    degree_rank: usize,
    heft: Option<Degree>,
}

impl Monoid {
    /// The monoid in which each variable has degree 1.
    pub fn new(order: MonomialOrder) -> Self {
        let count = order.variables();
        let (mut places, mut forms, mut weight_slots) = (Vec::new(), Vec::<Vec<i32>>::new(), Vec::new());
        let (mut position, mut redundant) = (None, Vec::new());
        for block in &order.0 {
            let first = places.len();
            if let Block::GRevLex(weights) | Block::Weights(weights) = block
                && !weights.is_empty()
            {
                let mut form = [&vec![0; first], &weights[..]].concat();
                form.resize(count, 0);
                if matches!(block, Block::GRevLex(_)) && weights[0] != 0 {
                    redundant.push((first, forms.len()));
                }
                weight_slots.push(forms.len());
                forms.push(form);
            }
            if let Block::Position(direction) = block {
                position.get_or_insert((forms.len(), *direction));
            }
            let (size, start) = (block.variables(), forms.len());
            forms.resize_with(start + size, || vec![0; count]);
            for i in 0..size {
                let slot = start + if matches!(block, Block::GRevLex(_)) { size - 1 - i } else { i };
                let sign = if matches!(block, Block::Lex(_) | Block::GroupLex(_)) { 1 } else { -1 };
                forms[slot][first + i] = sign;
                places.push(Place {
                    slot,
                    sign,
                    invertible: matches!(block, Block::GroupLex(_) | Block::GroupRevLex(_)),
                });
            }
        }
        let position = position.unwrap_or((forms.len(), Position::Up));
        let (degrees, heft) = (vec![Degree::from([1]); count], Some(Degree::from([1])));
        Self { order, places, forms, weight_slots, redundant, position, degrees, degree_rank: 1, heft }
    }

    /// The monoid of a ring without variables.
    pub fn trivial() -> Self {
        Self { degree_rank: 0, heft: Some(Degree::new()), ..Self::new(MonomialOrder::default()) }
    }

    /// Regrades the monoid. A heft vector pairs positively with the degree of every variable.
    pub fn graded(self, degree_rank: usize, degrees: Vec<Degree>, heft: Option<Degree>) -> Result<Self> {
        if degrees.len() != self.variables() || degrees.iter().chain(&heft).any(|d| d.len() != degree_rank) {
            return Err(Error::invalid("expected a degree for each variable, all of the same length"));
        }
        Ok(Self { degrees, degree_rank, heft, ..self })
    }

    pub fn order(&self) -> &MonomialOrder {
        &self.order
    }

    #[inline]
    pub fn variables(&self) -> usize {
        self.places.len()
    }

    /// The number of slots of a monomial.
    #[inline]
    pub fn width(&self) -> usize {
        self.forms.len()
    }

    /// The order as a matrix: for each slot, the weight of each variable.
    pub fn forms(&self) -> &[Vec<i32>] {
        &self.forms
    }

    /// How many slots are compared before the component of a module term, and the component's direction.
    pub fn position(&self) -> (usize, Position) {
        self.position
    }

    /// The slots of the first `parts` blocks, `Position` not counted, and whether it comes before one of them.
    pub fn prefix(&self, parts: usize) -> (usize, bool) {
        let slots = |block: &Block| match block {
            Block::Position(_) => None,
            Block::GRevLex(weights) | Block::Weights(weights) => {
                Some(block.variables() + usize::from(!weights.is_empty()))
            }
            _ => Some(block.variables()),
        };
        let count = self.order.0.iter().filter_map(slots).take(parts).sum();
        (count, self.position.0 < count)
    }

    pub(crate) fn is_redundant(&self, slot: usize) -> bool {
        self.redundant.iter().any(|&(variable, _)| self.places[variable].slot == slot)
    }

    /// Works out the slots that follow from earlier ones.
    #[inline]
    pub(crate) fn restore_redundant(&self, monomial: &mut Monomial) {
        for &(variable, weight_slot) in &self.redundant {
            let (slot, weights) = (self.places[variable].slot, &self.forms[weight_slot][variable..]);
            let others = monomial[weight_slot + 1..slot].iter().rev().zip(&weights[1..]);
            let weighted = others.fold(monomial[weight_slot], |rest, (e, w)| rest.wrapping_add(e.wrapping_mul(*w)));
            monomial[slot] = -(if weights[0] == 1 { weighted } else { weighted / weights[0] });
        }
    }

    pub fn is_invertible(&self, variable: usize) -> bool {
        self.places[variable].invertible
    }

    pub fn has_inverses(&self) -> bool {
        self.places.iter().any(|place| place.invertible)
    }

    /// Whether the variable is smaller than 1.
    pub fn is_local(&self, variable: usize) -> bool {
        self.forms.iter().map(|form| form[variable]).find(|&weight| weight != 0).is_some_and(|weight| weight < 0)
    }

    /// Whether every variable is greater than 1.
    pub fn is_global(&self) -> bool {
        !(0..self.variables()).any(|variable| self.is_local(variable))
    }

    pub fn one(&self) -> MonomialBuf {
        repeat_n(0, self.width()).collect()
    }

    pub fn variable(&self, variable: usize) -> MonomialBuf {
        self.forms.iter().map(|form| form[variable]).collect()
    }

    pub fn encode(&self, exponents: &[i32]) -> Result<MonomialBuf> {
        let mut monomial = self.one();
        self.encode_into(exponents, &mut monomial)?;
        Ok(monomial)
    }

    #[inline]
    pub fn encode_into(&self, exponents: &[i32], monomial: &mut Monomial) -> Result<()> {
        debug_assert_eq!(exponents.len(), self.variables());
        for (place, &exponent) in self.places.iter().zip(exponents) {
            if exponent < 0 && !place.invertible {
                return Err(Error::invalid("negative exponent of a variable that has no inverse"));
            }
            monomial[place.slot] = slot(i64::from(exponent) * i64::from(place.sign))?;
        }
        for &index in &self.weight_slots {
            let weighted = self.forms[index].iter().zip(exponents).map(|(&w, &e)| i64::from(w) * i64::from(e));
            monomial[index] = slot(weighted.fold(0, i64::saturating_add))?;
        }
        Ok(())
    }

    #[inline]
    pub fn exponent(&self, monomial: &Monomial, variable: usize) -> i32 {
        let place = self.places[variable];
        monomial[place.slot] * place.sign
    }

    /// The exponents in the order of the variables.
    #[inline]
    pub fn decode<'a>(&'a self, monomial: &'a Monomial) -> impl ExactSizeIterator<Item = i32> + 'a {
        self.places.iter().map(|place| monomial[place.slot] * place.sign)
    }

    pub fn exponents(&self, monomial: &Monomial) -> Exponents {
        self.decode(monomial).collect()
    }

    #[inline]
    pub fn multiply(&self, a: &Monomial, b: &Monomial) -> Result<MonomialBuf> {
        let mut product = MonomialBuf::from(a);
        multiply_in_place(&mut product, b)?;
        Ok(product)
    }

    pub fn power(&self, monomial: &Monomial, exponent: i64) -> Result<MonomialBuf> {
        monomial.iter().map(|&entry| slot(i64::from(entry).saturating_mul(exponent))).collect()
    }

    /// Whether no exponent of `a` exceeds that of `b`.
    #[inline]
    pub fn divides(&self, a: &Monomial, b: &Monomial) -> bool {
        self.places.iter().all(|place| a[place.slot] * place.sign <= b[place.slot] * place.sign)
    }

    /// `a / b`, where `b` divides `a`.
    #[inline]
    pub fn quotient(&self, a: &Monomial, b: &Monomial) -> MonomialBuf {
        a.iter().zip(b).map(|(a, b)| a.wrapping_sub(*b)).collect()
    }

    pub fn lcm(&self, a: &Monomial, b: &Monomial) -> Result<MonomialBuf> {
        self.encode(&self.decode(a).zip(self.decode(b)).map(|(a, b)| a.max(b)).collect::<Exponents>())
    }

    pub fn gcd(&self, a: &Monomial, b: &Monomial) -> Result<MonomialBuf> {
        self.encode(&self.decode(a).zip(self.decode(b)).map(|(a, b)| a.min(b)).collect::<Exponents>())
    }

    /// Compares terms of a free module that has no Schreyer order.
    #[inline]
    pub fn compare_terms(&self, (a_row, a): (usize, &Monomial), (b_row, b): (usize, &Monomial)) -> Ordering {
        let (split, direction) = self.position;
        let rows = if direction == Position::Up { a_row.cmp(&b_row) } else { b_row.cmp(&a_row) };
        a[..split].cmp(&b[..split]).then(rows).then_with(|| a[split..].cmp(&b[split..]))
    }

    pub fn degree_rank(&self) -> usize {
        self.degree_rank
    }

    /// The degrees of the variables.
    pub fn degrees(&self) -> &[Degree] {
        &self.degrees
    }

    pub fn heft(&self) -> Option<&Degree> {
        self.heft.as_ref()
    }

    pub fn zero_degree(&self) -> Degree {
        repeat_n(0, self.degree_rank).collect()
    }

    #[inline]
    pub fn degree(&self, monomial: &Monomial) -> Degree {
        let part = |i: usize| self.decode(monomial).zip(&self.degrees).map(|(e, d)| i64::from(e) * d[i]).sum();
        (0..self.degree_rank).map(part).collect()
    }

    /// The pairing of a multidegree with the heft vector; its first entry if there is none.
    pub fn heft_of(&self, degree: &[i64]) -> i64 {
        match &self.heft {
            Some(heft) => heft.iter().zip(degree).map(|(h, d)| h * d).sum(),
            None => degree.first().copied().unwrap_or(0),
        }
    }

    /// The weighted degree. Variables without a weight count for nothing.
    pub fn weight(&self, monomial: &Monomial, weights: &[i64]) -> i64 {
        self.decode(monomial).zip(weights).map(|(e, w)| i64::from(e) * w).sum()
    }
}

/// A slot's range is symmetric, so that its sign can change.
#[inline]
pub(crate) fn slot(value: i64) -> Result<i32> {
    if value.unsigned_abs() <= i32::MAX as u64 { Ok(value as i32) } else { Err(Error::MonomialOverflow) }
}

#[inline]
pub(crate) fn multiply_in_place(product: &mut Monomial, factor: &Monomial) -> Result<()> {
    let mut overflowed = false;
    for (a, &b) in product.iter_mut().zip(factor) {
        let (sum, wrapped) = a.overflowing_add(b);
        overflowed |= wrapped | (sum == i32::MIN);
        *a = sum;
    }
    if overflowed { Err(Error::MonomialOverflow) } else { Ok(()) }
}
