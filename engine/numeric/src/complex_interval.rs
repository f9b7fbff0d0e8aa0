//! Rectangles in the complex plane. Their arithmetic is that of [`Number`](crate::Number).

use crate::Interval;
use m2k_flint::ball::Enclosure;

#[derive(Clone, Debug, PartialEq)]
pub struct ComplexInterval {
    pub real: Interval,
    pub imaginary: Interval,
}

impl From<ComplexInterval> for Enclosure {
    fn from(rectangle: ComplexInterval) -> Enclosure {
        [rectangle.real, rectangle.imaginary].map(|part| [part.low, part.high])
    }
}

impl From<Enclosure> for ComplexInterval {
    fn from(enclosure: Enclosure) -> ComplexInterval {
        let [real, imaginary] = enclosure.map(|[low, high]| Interval::new(low, high));
        ComplexInterval { real, imaginary }
    }
}
