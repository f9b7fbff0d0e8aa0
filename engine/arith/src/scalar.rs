use std::any::Any;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rug::{Complex, Float, Integer, Rational};

/// An element of a [`Field`](crate::Field) that another crate defines.
pub trait FieldElement: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn FieldElement) -> bool;
}

/// A coefficient. Its meaning comes from a [`Domain`](crate::Domain).
///
/// Each value has one form, the first variant that can hold it, so equality is structural. In
/// every domain zero is `Small(0)` and one is `Small(1)`. Residues lie in `0..p`.
#[derive(Clone, Debug)]
pub enum Scalar {
    Small(i64),
    Integer(Arc<Integer>),
    Rational(Arc<Rational>),
    /// A number of 53 bits within the machine's normal range.
    Double(f64),
    Real(Arc<Float>),
    DoubleComplex(Arc<[f64; 2]>),
    Complex(Arc<Complex>),
    /// Boxed twice to keep a scalar at 16 bytes.
    Element(Arc<Box<dyn FieldElement>>),
}

impl Scalar {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self, Self::Small(1))
    }

    /// The value of an element of a word-sized finite field.
    #[inline]
    pub fn residue(&self) -> u32 {
        debug_assert!(matches!(self, Self::Small(_)));
        if let Self::Small(n) = self { *n as u32 } else { 0 }
    }

    pub fn as_integer(&self) -> Option<Cow<'_, Integer>> {
        match self {
            Self::Small(n) => Some(Cow::Owned(Integer::from(*n))),
            Self::Integer(n) => Some(Cow::Borrowed(n)),
            _ => None,
        }
    }

    pub fn as_rational(&self) -> Option<Cow<'_, Rational>> {
        match self {
            Self::Rational(q) => Some(Cow::Borrowed(q)),
            _ => self.as_integer().map(|n| Cow::Owned(Rational::from(n.into_owned()))),
        }
    }

    /// The numerator of an element of ZZ or QQ.
    pub fn numerator(&self) -> Cow<'_, Integer> {
        match self {
            Self::Rational(q) => Cow::Borrowed(q.numer()),
            _ => self.as_integer().unwrap_or_default(),
        }
    }

    /// The denominator of an element of ZZ or QQ.
    pub fn denominator(&self) -> &Integer {
        if let Self::Rational(q) = self { q.denom() } else { Integer::ONE }
    }

    /// The nearest real number, or the real part of a complex one.
    pub fn to_real(&self, precision: u32) -> Float {
        match self {
            Self::Small(n) => Float::with_val(precision, *n),
            Self::Integer(n) => Float::with_val(precision, &**n),
            Self::Rational(q) => Float::with_val(precision, &**q),
            Self::Double(x) => Float::with_val(precision, x),
            Self::Real(x) => Float::with_val(precision, &**x),
            Self::DoubleComplex(z) => Float::with_val(precision, z[0]),
            Self::Complex(z) => Float::with_val(precision, z.real()),
            Self::Element(_) => Float::with_val(precision, f64::NAN),
        }
    }

    pub fn to_complex(&self, precision: u32) -> Complex {
        match self {
            Self::DoubleComplex(z) => Complex::with_val(precision, (z[0], z[1])),
            Self::Complex(z) => Complex::with_val(precision, &**z),
            _ => Complex::with_val(precision, self.to_real(precision)),
        }
    }

    /// The real and imaginary parts, if the machine's numbers hold them exactly.
    #[inline]
    pub fn as_doubles(&self) -> Option<[f64; 2]> {
        match self {
            Self::Small(n) => Some([f64::from(i32::try_from(*n).ok()?), 0.0]),
            Self::Double(x) => Some([*x, 0.0]),
            Self::DoubleComplex(z) => Some(**z),
            _ => None,
        }
    }

    /// `None` if a part has left the range in which the machine keeps all 53 bits.
    #[inline]
    pub fn from_doubles([re, im]: [f64; 2]) -> Option<Self> {
        [re, im].iter().all(|part| part.is_normal() || *part == 0.0).then(|| match (re, im) {
            (0.0, 0.0) => Self::ZERO,
            (1.0, 0.0) => Self::ONE,
            (_, 0.0) => Self::Double(re),
            _ => Self::DoubleComplex(Arc::new([re, im])),
        })
    }

    /// How a real value compares with zero.
    pub fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Small(n) => Some(n.cmp(&0)),
            Self::Integer(n) => Some(n.cmp0()),
            Self::Rational(q) => Some(q.cmp0()),
            Self::Double(x) => x.partial_cmp(&0.0),
            Self::Real(x) => x.cmp0(),
            Self::DoubleComplex(_) | Self::Complex(_) | Self::Element(_) => None,
        }
    }

    pub fn is_negative(&self) -> bool {
        self.sign() == Some(Ordering::Less)
    }

    pub fn element(element: impl FieldElement) -> Self {
        Self::Element(Arc::new(Box::new(element)))
    }

    pub fn downcast<T: FieldElement>(&self) -> Option<&T> {
        let Self::Element(element) = self else { return None };
        (&***element as &dyn Any).downcast_ref()
    }
}

impl Default for Scalar {
    fn default() -> Self {
        Self::ZERO
    }
}

impl PartialEq for Scalar {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Rational(a), Self::Rational(b)) => a == b,
            (Self::Double(a), Self::Double(b)) => a == b,
            (Self::DoubleComplex(a), Self::DoubleComplex(b)) => a == b,
            (Self::Real(a), Self::Real(b)) => a.as_ord() == b.as_ord(),
            (Self::Complex(a), Self::Complex(b)) => a.as_ord() == b.as_ord(),
            (Self::Element(a), Self::Element(b)) => a.equals(&***b),
            _ => false,
        }
    }
}

impl Eq for Scalar {}

impl Hash for Scalar {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Small(n) => n.hash(state),
            Self::Integer(n) => n.hash(state),
            Self::Rational(q) => q.hash(state),
            Self::Double(x) => x.to_bits().hash(state),
            Self::DoubleComplex(z) => z[1].to_bits().hash(state),
            Self::Real(x) => x.to_f64().to_bits().hash(state),
            Self::Complex(z) => z.imag().to_f64().to_bits().hash(state),
            Self::Element(_) => {}
        }
    }
}

impl From<i64> for Scalar {
    #[inline]
    fn from(n: i64) -> Self {
        Self::Small(n)
    }
}

impl From<u32> for Scalar {
    #[inline]
    fn from(n: u32) -> Self {
        Self::Small(n.into())
    }
}

impl From<i128> for Scalar {
    #[inline]
    fn from(n: i128) -> Self {
        i64::try_from(n).map_or_else(|_| Self::Integer(Arc::new(n.into())), Self::Small)
    }
}

impl From<Integer> for Scalar {
    fn from(n: Integer) -> Self {
        n.to_i64().map_or_else(|| Self::Integer(Arc::new(n)), Self::Small)
    }
}

impl From<Rational> for Scalar {
    fn from(q: Rational) -> Self {
        if q.is_integer() { q.into_numer_denom().0.into() } else { Self::Rational(Arc::new(q)) }
    }
}

impl From<Float> for Scalar {
    fn from(x: Float) -> Self {
        match x {
            _ if x.is_zero() => Self::ZERO,
            _ if x == 1 => Self::ONE,
            _ => as_double(&x).map_or_else(|| Self::Real(Arc::new(x)), Self::Double),
        }
    }
}

impl From<Complex> for Scalar {
    fn from(z: Complex) -> Self {
        match [z.real(), z.imag()].map(as_double) {
            _ if z.imag().is_zero() => z.into_real_imag().0.into(),
            [Some(re), Some(im)] => Self::DoubleComplex(Arc::new([re, im])),
            _ => Self::Complex(Arc::new(z)),
        }
    }
}

/// The machine's form of a number of 53 bits, if it has one that loses nothing.
pub fn as_double(x: &Float) -> Option<f64> {
    let is_in_range = x.is_zero() || x.get_exp().is_some_and(|e| (f64::MIN_EXP..=f64::MAX_EXP).contains(&e));
    (x.prec() == f64::MANTISSA_DIGITS && is_in_range).then(|| x.to_f64())
}
