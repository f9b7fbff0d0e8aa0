use std::hash::{Hash, Hasher};
use std::sync::Arc;

use m2k_arith::Scalar;

use crate::Monomial;

/// Terms as parallel arrays: the storage of a polynomial, and the way to build one.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    width: usize,
    slots: Vec<i32>,
    /// The monomials that come after those in `slots`.
    shared: Option<Arc<SharedTail>>,
    pub(crate) coefficients: Vec<Scalar>,
}

/// The slots of descending monomials in which many polynomials end, as those of a Gröbner basis do.
pub type SharedMonomials = Arc<Vec<i32>>;

#[derive(Debug)]
struct SharedTail {
    monomials: SharedMonomials,
    /// The places of the monomials, both counted from the end. Empty if none is skipped.
    picks: Box<[u32]>,
}

impl SharedTail {
    /// The last monomial has number 1.
    fn counted_from_end(&self, number: usize, width: usize) -> &Monomial {
        let place = self.picks.get(number - 1).map_or(number, |&place| place as usize);
        &self.monomials[self.monomials.len() - place * width..][..width]
    }
}

static NO_TERMS: Terms = Terms { width: 0, slots: Vec::new(), shared: None, coefficients: Vec::new() };

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        self.coefficients == other.coefficients
            && match (&self.shared, &other.shared) {
                (None, None) => self.slots == other.slots,
                _ => self.monomials().eq(other.monomials()),
            }
    }
}

impl Eq for Terms {}

impl Hash for Terms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.monomials().for_each(|monomial| i32::hash_slice(monomial, state));
        self.coefficients.hash(state);
    }
}

impl Terms {
    /// Room for `capacity` terms whose monomials have `width` slots.
    pub fn with_capacity(width: usize, capacity: usize) -> Self {
        Self {
            width,
            slots: Vec::with_capacity(width * capacity),
            shared: None,
            coefficients: Vec::with_capacity(capacity),
        }
    }

    /// Appends a term, unless it is zero.
    #[inline]
    pub fn push(&mut self, coefficient: Scalar, monomial: &Monomial) {
        debug_assert!(monomial.len() == self.width && self.shared.is_none());
        if !coefficient.is_zero() {
            self.coefficients.push(coefficient);
            self.slots.extend_from_slice(monomial);
        }
    }

    /// Appends the terms of `other` from number `first` on.
    pub fn extend_from(&mut self, other: &Self, first: usize) {
        self.coefficients.extend_from_slice(&other.coefficients[first..]);
        match other.shared {
            None => self.slots.extend_from_slice(&other.slots[first * self.width..]),
            Some(_) => (first..other.len()).for_each(|index| self.slots.extend_from_slice(other.monomial(index))),
        }
    }

    /// The polynomial of the terms so far, followed by more. Each has a coefficient, which may be zero, and the place
    /// of its monomial in `shared`, where the last has place 1.
    pub fn finish_with(
        mut self,
        shared: &SharedMonomials,
        terms: impl ExactSizeIterator<Item = (Scalar, u32)>,
    ) -> Poly {
        let mut picks = Vec::with_capacity(terms.len());
        self.coefficients.reserve_exact(terms.len());
        for (coefficient, place) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
            self.coefficients.push(coefficient);
            picks.push(place);
        }
        self.coefficients.shrink_to_fit();
        picks.reverse();
        let picks = if picks.last() == Some(&(picks.len() as u32)) { Box::default() } else { picks.into() };
        Self { shared: Some(Arc::new(SharedTail { monomials: shared.clone(), picks })), ..self }.finish()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.coefficients.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.coefficients.is_empty()
    }

    #[inline]
    pub fn coefficients(&self) -> &[Scalar] {
        &self.coefficients
    }

    #[inline]
    pub fn monomial(&self, index: usize) -> &Monomial {
        let start = index * self.width;
        self.slots.get(start..start + self.width).unwrap_or_else(|| {
            let tail = self.shared.as_deref().expect("the index is that of a term");
            tail.counted_from_end(self.len() - index, self.width)
        })
    }

    #[inline]
    pub fn monomials(&self) -> impl ExactSizeIterator<Item = &Monomial> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.monomial(index))
    }

    #[inline]
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&Scalar, &Monomial)> + DoubleEndedIterator + Clone {
        self.coefficients.iter().zip(self.monomials())
    }

    pub(crate) fn is_descending(&self) -> bool {
        self.monomials().is_sorted_by(|a, b| a > b)
    }

    /// The polynomial of terms pushed in strictly descending order. `Ring::collect` takes any order.
    pub fn finish(self) -> Poly {
        debug_assert!(self.is_descending());
        Poly((!self.is_empty()).then(|| Arc::new(self)))
    }
}

/// An immutable polynomial: nonzero terms in descending order. Clones share their storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(Option<Arc<Terms>>);

impl std::ops::Deref for Poly {
    type Target = Terms;

    #[inline]
    fn deref(&self) -> &Terms {
        self.0.as_deref().unwrap_or(&NO_TERMS)
    }
}

impl Poly {
    pub const ZERO: Self = Self(None);

    pub fn term(coefficient: Scalar, monomial: &Monomial) -> Self {
        let mut terms = Terms::with_capacity(monomial.len(), 1);
        terms.push(coefficient, monomial);
        terms.finish()
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn sharers(&self) -> usize {
        self.0.as_ref().map_or(0, Arc::strong_count)
    }

    pub fn is_one(&self) -> bool {
        self.as_constant().is_some_and(|constant| constant.is_one())
    }

    #[inline]
    pub fn lead(&self) -> Option<(&Scalar, &Monomial)> {
        self.0.as_ref().map(|terms| (&terms.coefficients[0], terms.monomial(0)))
    }

    /// The value of a polynomial in which no variable occurs.
    #[inline]
    pub fn as_constant(&self) -> Option<Scalar> {
        let is_constant = self.len() <= 1 && self.monomials().flatten().all(|&slot| slot == 0);
        is_constant.then(|| self.coefficients.first().cloned().unwrap_or_default())
    }

    /// The terms whose monomials pass a test.
    pub fn filter(&self, mut keep: impl FnMut(&Monomial) -> bool) -> Self {
        let mut kept = Terms::with_capacity(self.width, 0);
        self.terms().filter(|(_, monomial)| keep(monomial)).for_each(|(c, monomial)| kept.push(c.clone(), monomial));
        kept.finish()
    }

    /// The polynomial with the same monomials and these coefficients, which may be zero.
    pub fn with_coefficients(&self, coefficients: Vec<Scalar>) -> Self {
        debug_assert_eq!(coefficients.len(), self.len());
        if !coefficients.iter().any(Scalar::is_zero) {
            return Terms { width: self.width, slots: self.slots.clone(), shared: self.shared.clone(), coefficients }
                .finish();
        }
        let mut terms = Terms::with_capacity(self.width, self.len());
        coefficients.into_iter().zip(self.monomials()).for_each(|(c, monomial)| terms.push(c, monomial));
        terms.finish()
    }

    pub fn map_coefficients(&self, change: impl FnMut(&Scalar) -> Scalar) -> Self {
        self.with_coefficients(self.coefficients.iter().map(change).collect())
    }
}
