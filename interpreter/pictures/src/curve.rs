//! The real zeros of a polynomial in two variables, from its signs on a grid.

use crate::chart::{Point, Window};
use contour::ContourBuilder;
use m2k_runtime::{Error, Result};

/// The exponents, and the coefficient.
pub type Term = ((i32, i32), f64);

const CELLS: usize = 400;
/// The contours are closed along the edge of the grid, so the grid reaches beyond the window by this many cells.
const RIM: usize = 2;

pub fn arcs(terms: &[Term], window: &Window) -> Result<Vec<Vec<Point>>> {
    let side = CELLS + 2 * RIM;
    // In the coordinates of `contour`, a sample lies in the middle of its cell.
    let place = |column: f64, row: f64| window.at([column, row].map(|index| (index - RIM as f64) / CELLS as f64));
    let value = |(x, y): Point| terms.iter().map(|&((i, j), c)| c * x.powi(i) * y.powi(j)).sum();
    let samples: Vec<f64> =
        (0..side * side).map(|index| value(place((index % side) as f64 + 0.5, (index / side) as f64 + 0.5))).collect();
    if !samples.iter().all(|sample| sample.is_finite()) {
        return Err(Error::new("the polynomial's values are too large to draw"));
    }
    let levels = ContourBuilder::new(side, side, true)
        .lines(&samples, &[0.0])
        .map_err(|error| Error::new(format!("cannot trace the curve: {error}")))?;
    let visible = levels.iter().flat_map(|level| level.geometry()).flat_map(|ring| {
        let mut points: Vec<_> = ring.coords().map(|at| place(at.x, at.y)).collect();
        // Starting outside keeps each arc in one piece.
        let start = points.iter().position(|point| !window.contains(point)).unwrap_or(0);
        points.rotate_left(start);
        window.clip(&points)
    });
    Ok(visible.collect())
}
