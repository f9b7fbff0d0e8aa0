//! Dense linear algebra in the machine's floating point, by faer.
//!
//! It is a crate of its own because faer's generic code is slow to compile. Real input takes the real algorithms.

use faer::linalg::solvers::Solve;
use faer::traits::ComplexField;
use faer::{Mat, MatRef, Side, c64};

/// A real and an imaginary part.
pub type Parts = [f64; 2];

/// A matrix, column by column.
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub entries: Vec<Parts>,
}

trait Number: ComplexField<Real = f64> + Copy {
    fn of(parts: Parts) -> Self;
    fn parts(self) -> Parts;
}

impl Number for f64 {
    fn of([re, _]: Parts) -> Self {
        re
    }

    fn parts(self) -> Parts {
        [self, 0.0]
    }
}

impl Number for c64 {
    fn of([re, im]: Parts) -> Self {
        Self::new(re, im)
    }

    fn parts(self) -> Parts {
        [self.re, self.im]
    }
}

/// Evaluates the body with `$number` as the least type that holds the entries of the grids.
macro_rules! with_number {
    ($number:ident for $($grid:ident),+ => $body:expr) => {
        if $($grid.is_real())&&+ {
            type $number = f64;
            $body
        } else {
            type $number = c64;
            $body
        }
    };
}

fn magnitude([re, im]: Parts) -> f64 {
    re.hypot(im)
}

fn grid<T: Number>(matrix: MatRef<T>) -> Grid {
    let entries = matrix.col_iter().flat_map(|column| column.iter().map(|entry| entry.parts())).collect();
    Grid { rows: matrix.nrows(), columns: matrix.ncols(), entries }
}

fn diagonal<T: Number>(values: faer::diag::DiagRef<T>) -> Grid {
    grid(values.column_vector().as_mat())
}

impl Grid {
    pub fn entry(&self, row: usize, column: usize) -> Parts {
        self.entries[column * self.rows + row]
    }

    fn is_real(&self) -> bool {
        self.entries.iter().all(|[_, im]| *im == 0.0)
    }

    fn is_hermitian(&self) -> bool {
        let mirrors = |i, j| self.entry(i, j) == [self.entry(j, i)[0], -self.entry(j, i)[1]];
        (0..self.rows).all(|i| (0..=i).all(|j| mirrors(i, j)))
    }

    fn matrix<T: Number>(&self) -> Mat<T> {
        Mat::from_fn(self.rows, self.columns, |row, column| T::of(self.entry(row, column)))
    }

    /// Whether the greatest entry is so far from both ends of the range that its powers do no harm.
    pub fn is_moderate(&self) -> bool {
        (1e-60..1e60).contains(&self.entries.iter().flatten().fold(0.0, |most: f64, part| most.max(part.abs())))
    }

    pub fn product(&self, other: &Self) -> Self {
        with_number!(T for self, other => grid((self.matrix::<T>() * other.matrix::<T>()).as_ref()))
    }

    /// The permutation of the rows, and the factors, unless a pivot is small enough to be rounding error.
    pub fn lu(&self) -> Option<(Vec<usize>, [Self; 2])> {
        with_number!(T for self => {
            let lu = self.matrix::<T>().partial_piv_lu();
            has_clear_pivots(lu.U()).then(|| (lu.P().arrays().0.to_vec(), [lu.L(), lu.U()].map(grid)))
        })
    }

    /// For a square matrix that is clearly invertible.
    pub fn solve(&self, goals: &Self) -> Option<Self> {
        with_number!(T for self, goals => {
            let lu = self.matrix::<T>().partial_piv_lu();
            has_clear_pivots(lu.U()).then(|| grid(lu.solve(goals.matrix::<T>()).as_ref()))
        })
    }

    pub fn qr(&self) -> [Self; 2] {
        with_number!(T for self => {
            let qr = self.matrix::<T>().qr();
            [grid(qr.compute_thin_Q().as_ref()), grid(qr.thin_R())]
        })
    }

    /// The singular values as a column, U, and V*.
    pub fn svd(&self) -> Option<[Self; 3]> {
        with_number!(T for self => {
            let svd = self.matrix::<T>().svd().ok()?;
            Some([diagonal(svd.S()), grid(svd.U()), grid(svd.V().adjoint().to_owned().as_ref())])
        })
    }

    /// The shortest among the closest solutions.
    pub fn least_squares(&self, goals: &Self) -> Option<Self> {
        with_number!(T for self, goals => {
            let svd = self.matrix::<T>().thin_svd().ok()?;
            let values = diagonal(svd.S()).entries;
            let noise = values[0][0] * f64::EPSILON * self.rows.max(self.columns) as f64;
            let along = svd.U().adjoint() * goals.matrix::<T>();
            let weight = |i: usize| if values[i][0] > noise { values[i][0].recip() } else { 0.0 };
            let scaled = Mat::from_fn(along.nrows(), along.ncols(), |i, j| along[(i, j)] * weight(i));
            Some(grid((svd.V() * scaled).as_ref()))
        })
    }

    /// As a column.
    pub fn eigenvalues(&self) -> Option<Self> {
        let entries: Vec<Parts> = with_number!(T for self => match self.is_hermitian() {
            true => self.matrix::<T>().self_adjoint_eigenvalues(Side::Lower).ok()?.into_iter().map(f64::parts).collect(),
            false => self.matrix::<T>().eigenvalues().ok()?.into_iter().map(c64::parts).collect(),
        });
        Some(Self { rows: self.rows, columns: 1, entries })
    }

    /// The eigenvalues as a column, and eigenvectors of length 1 whose largest entries are real.
    pub fn eigenvectors(&self) -> Option<[Self; 2]> {
        let [values, mut vectors] = with_number!(T for self => match self.is_hermitian() {
            true => self.matrix::<T>().self_adjoint_eigen(Side::Lower).map(|all| [diagonal(all.S()), grid(all.U())]),
            false => self.matrix::<T>().eigen().map(|all| [diagonal(all.S()), grid(all.U())]),
        })
        .ok()?;
        for vector in vectors.entries.chunks_mut(self.rows) {
            let largest = (0..self.rows).max_by(|&i, &j| magnitude(vector[i]).total_cmp(&magnitude(vector[j])))?;
            let length = vector.iter().fold(0.0, |length: f64, &entry| length.hypot(magnitude(entry)));
            let factor = c64::of(vector[largest]).conj() / magnitude(vector[largest]) / length;
            vector.iter_mut().for_each(|entry| *entry = (c64::of(*entry) * factor).parts());
            vector[largest][1] = 0.0;
        }
        Some([values, vectors])
    }
}

fn has_clear_pivots<T: Number>(upper: MatRef<T>) -> bool {
    let least = upper.norm_max() * 1e-9;
    upper.diagonal().column_vector().iter().all(|pivot| magnitude(pivot.parts()) > least)
}
