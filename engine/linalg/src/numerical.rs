//! Decompositions of floating-point matrices, at any precision.
//!
//! What the machine's numbers cannot do is done with guard bits, in complex numbers; real input gives real output wherever the mathematics does.

use m2k_arith::{Domain, Error, Interrupt, Result, Scalar};
use m2k_poly::Matrix;
use rug::{Complex, Float};

use crate::dense::{build, columns};
use crate::doubles::{self, attempt, finite};

const GUARD_BITS: u32 = 32;
const SWEEPS: usize = 200;

type Column = Vec<Complex>;

struct Work<'a> {
    bits: u32,
    /// The precision of the results.
    shown_bits: u32,
    interrupt: &'a Interrupt,
}

fn dot(a: &[Complex], b: &[Complex]) -> Complex {
    let products = a.iter().zip(b).map(|(a, b)| a.clone().conj() * b);
    products.reduce(|sum, product| sum + product).unwrap_or_else(|| Complex::new(2))
}

fn magnitude(z: &Complex) -> Float {
    z.clone().abs().into_real_imag().0
}

fn length(a: &[Complex]) -> Float {
    dot(a, a).into_real_imag().0.sqrt()
}

/// `z / |z|`, and 1 for zero.
fn phase(z: &Complex) -> Complex {
    if z.is_zero() { z.clone() + 1 } else { z.clone() / magnitude(z) }
}

/// Replaces (a, b) by (c a + s b, conj(c) b - conj(s) a).
fn rotate(a: &mut Complex, b: &mut Complex, (c, s): &(Complex, Complex)) {
    (*a, *b) = (c.clone() * &*a + s.clone() * &*b, c.clone().conj() * &*b - s.clone().conj() * &*a);
}

fn rotate_columns(columns: &mut [Column], i: usize, j: usize, rotation: &(Complex, Complex)) {
    let (left, right) = columns.split_at_mut(j);
    left[i].iter_mut().zip(&mut right[0]).for_each(|(a, b)| rotate(a, b, rotation));
}

fn no_convergence() -> Error {
    Error::invalid("the iteration did not converge")
}

impl<'a> Work<'a> {
    fn start(matrix: &'a Matrix) -> Result<(Self, Vec<Column>)> {
        let (Domain::Reals(shown_bits) | Domain::Complexes(shown_bits)) = *matrix.ring().domain() else {
            return Err(Error::invalid("expected a matrix over RR or CC"));
        };
        let bits = shown_bits + GUARD_BITS;
        let interrupt = matrix.ring().interrupt();
        let convert =
            |column: &Vec<Scalar>| interrupt.check().map(|()| column.iter().map(|c| c.to_complex(bits)).collect());
        let entries: Vec<Column> = columns(matrix)?.iter().map(convert).collect::<Result<_>>()?;
        if entries.iter().flatten().any(|z| !z.real().is_finite() || !z.imag().is_finite()) {
            return Err(Error::invalid("expected finite entries"));
        }
        Ok((Self { bits, shown_bits, interrupt }, entries))
    }

    fn identity(&self, size: usize) -> Vec<Column> {
        (0..size).map(|i| (0..size).map(|j| Complex::with_val(self.bits, u8::from(i == j))).collect()).collect()
    }

    fn is_negligible(&self, size: Float, scale: &Float) -> bool {
        size << (self.bits - GUARD_BITS / 4) <= *scale
    }

    /// Rounds a result, dropping a real or imaginary part that is only rounding error.
    fn scalar(&self, z: &Complex, scale: &Float) -> Scalar {
        let is_noise = |part: &Float| part.clone().abs() << (self.shown_bits + GUARD_BITS / 4) <= *scale;
        let [re, im] = [z.real(), z.imag()].map(|part| if is_noise(part) { Float::new(2) } else { part.clone() });
        Complex::with_val(self.shown_bits, (re, im)).into()
    }

    fn matrix(&self, like: &Matrix, rows: usize, columns: &[Column]) -> Matrix {
        let lengths: Vec<Float> = columns.iter().map(|column| length(column)).collect();
        build(like, rows, columns.len(), |i, j| self.scalar(&columns[j][i], &lengths[j]))
    }

    /// Householder reflections: makes `columns` upper triangular, and returns the square unitary factor.
    fn triangularize(&self, rows: usize, columns: &mut [Column]) -> Result<Vec<Column>> {
        let mut unitary = self.identity(rows);
        let mut normals = Vec::new();
        let reflect = |normal: &Column, column: &mut Column| {
            let tail = &mut column[rows - normal.len()..];
            let factor: Complex = dot(normal, tail) * 2 / dot(normal, normal);
            tail.iter_mut().zip(normal).for_each(|(entry, n)| *entry -= factor.clone() * n);
        };
        for k in 0..columns.len().min(rows) {
            self.interrupt.check()?;
            let mut normal = columns[k][k..].to_vec();
            if normal[1..].iter().any(|z| !z.is_zero()) {
                let shift = phase(&normal[0]) * length(&normal);
                normal[0] += shift;
                columns[k..].iter_mut().for_each(|column| reflect(&normal, column));
                normals.push(normal);
            }
        }
        for normal in normals.iter().rev() {
            self.interrupt.check()?;
            unitary.iter_mut().for_each(|column| reflect(normal, column));
        }
        Ok(unitary)
    }

    /// One-sided Jacobi rotations: the columns made orthogonal, longest first, and the unitary matrix that did it.
    fn orthogonalize(&self, mut columns: Vec<Column>) -> Result<(Vec<Column>, Vec<Column>)> {
        let mut right = self.identity(columns.len());
        let scale = length(&columns.concat());
        for _ in 0..SWEEPS {
            let mut rotated = false;
            for (i, j) in (0..right.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
                self.interrupt.check()?;
                let (a, b, inner) = (length(&columns[i]), length(&columns[j]), dot(&columns[i], &columns[j]));
                if self.is_negligible(magnitude(&inner), &(a.clone() * &b))
                    || self.is_negligible(a.clone().min(&b), &scale)
                {
                    continue;
                }
                let zeta: Float = (a.square() - b.square()) / magnitude(&inner) / 2;
                let tangent = ((zeta.clone().square() + 1u8).sqrt() + &*zeta.as_abs()).recip().copysign(&zeta);
                let cosine = (tangent.clone().square() + 1u8).recip_sqrt();
                let rotation = (Complex::with_val(self.bits, &cosine), phase(&inner).conj() * tangent * cosine);
                [&mut columns, &mut right].into_iter().for_each(|side| rotate_columns(side, i, j, &rotation));
                rotated = true;
            }
            if !rotated {
                let mut pairs: Vec<_> = columns.into_iter().zip(right).collect();
                pairs.sort_by(|a, b| length(&b.0).total_cmp(&length(&a.0)));
                return Ok(pairs.into_iter().unzip());
            }
        }
        Err(no_convergence())
    }

    /// The unitary similarity on rows and columns `i` and `i + 1` that would zero the second entry of `pair`.
    fn similarity(&self, t: &mut [Column], q: &mut [Column], i: usize, pair: [Complex; 2]) {
        let size = length(&pair);
        if !pair[1].is_zero() {
            let [c, s] = pair.map(|entry| entry / &size);
            let on_rows = (c.clone().conj(), s.clone().conj());
            for column in t.iter_mut() {
                let (upper, lower) = column.split_at_mut(i + 1);
                rotate(&mut upper[i], &mut lower[0], &on_rows);
            }
            [t, q].into_iter().for_each(|side| rotate_columns(side, i, i + 1, &(c.clone(), s.clone())));
        }
    }

    /// The Schur form, by shifted QR steps on the Hessenberg form. Returns the unitary factor.
    fn schur(&self, t: &mut [Column]) -> Result<Vec<Column>> {
        let (mut q, scale) = (self.identity(t.len()), length(&t.concat()));
        for column in 0..t.len() {
            for i in (column + 1..t.len().saturating_sub(1)).rev() {
                self.interrupt.check()?;
                self.similarity(t, &mut q, i, [t[column][i].clone(), t[column][i + 1].clone()]);
            }
        }
        let (mut last, mut steps) = (t.len().saturating_sub(1), 0);
        while last > 0 {
            let first = (1..=last).rev().find(|&i| self.is_negligible(magnitude(&t[i - 1][i]), &scale)).unwrap_or(0);
            if first == last {
                (last, steps) = (last - 1, 0);
                continue;
            }
            steps += 1;
            if steps > SWEEPS + self.bits as usize {
                return Err(no_convergence());
            }
            // Wilkinson's shift, disturbed now and then to break cycles.
            let (corner, product) = (&t[last][last], t[last - 1][last].clone() * &t[last][last - 1]);
            let half: Complex = (t[last - 1][last - 1].clone() - corner) / 2;
            let root = (half.clone().square() + product).sqrt();
            let [plus, minus] = [half.clone() + &root, half - root];
            let mut shift = if magnitude(&plus) < magnitude(&minus) { plus } else { minus } + corner;
            if steps % 10 == 0 {
                shift += magnitude(&t[last - 1][last]);
            }
            self.similarity(t, &mut q, first, [t[first][first].clone() - shift, t[first][first + 1].clone()]);
            for i in first + 1..last {
                self.interrupt.check()?;
                self.similarity(t, &mut q, i, [t[i - 1][i].clone(), t[i - 1][i + 1].clone()]);
            }
        }
        Ok(q)
    }
}

/// Q with orthonormal columns and upper triangular R whose product is the matrix.
pub fn qr(matrix: &Matrix) -> Result<(Matrix, Matrix)> {
    if let Some(factors) = attempt([matrix], |[a]| finite(a.qr()))? {
        return Ok(factors.map(|factor| doubles::matrix(matrix, &factor)).into());
    }
    let (work, mut columns) = Work::start(matrix)?;
    let (rows, inner) = (matrix.row_count(), matrix.row_count().min(matrix.column_count()));
    let unitary = work.triangularize(rows, &mut columns)?;
    Ok((work.matrix(matrix, rows, &unitary[..inner]), work.matrix(matrix, inner, &columns)))
}

/// The singular values in descending order, and square unitary U and V* with `matrix = U Σ V*`.
pub fn svd(matrix: &Matrix) -> Result<(Vec<Scalar>, Matrix, Matrix)> {
    if let Some([values, left, right]) = attempt([matrix], |[a]| finite(a.svd()?))? {
        return Ok((doubles::scalars(&values), doubles::matrix(matrix, &left), doubles::matrix(matrix, &right)));
    }
    let (work, columns) = Work::start(matrix)?;
    let (rows, (mut columns, right)) = (matrix.row_count(), work.orthogonalize(columns)?);
    let scale = length(&columns.concat());
    let mut left = work.triangularize(rows, &mut columns)?;
    let mut values = Vec::new();
    for (k, (column, direction)) in columns.iter().zip(&mut left).enumerate() {
        direction.iter_mut().for_each(|entry| *entry *= phase(&column[k]));
        values.push(work.scalar(&magnitude(&column[k]).into(), &scale));
    }
    let conjugates: Vec<Column> =
        right.into_iter().map(|column| column.into_iter().map(Complex::conj).collect()).collect();
    Ok((values, work.matrix(matrix, rows, &left), work.matrix(matrix, conjugates.len(), &conjugates).transpose()))
}

/// The shortest `x` among those that bring `a * x` closest to `b`.
pub fn least_squares(a: &Matrix, b: &Matrix) -> Result<Matrix> {
    if a.row_count() != b.row_count() {
        return Err(Error::invalid("matrices have different numbers of rows"));
    }
    if let Some([x]) = attempt([a, b], |[a, b]| finite([a.least_squares(&b)?]))? {
        return Ok(doubles::matrix(a, &x));
    }
    let ((work, columns), (_, goals)) = (Work::start(a)?, Work::start(b)?);
    let noise = length(&columns.concat()) >> work.shown_bits.saturating_sub(2);
    let (images, right) = work.orthogonalize(columns)?;
    let solution = |goal: &Column| {
        let mut x = vec![Complex::new(work.bits); right.len()];
        for (image, direction) in images.iter().zip(&right).filter(|(image, _)| length(image) > noise) {
            let factor = dot(image, goal) / dot(image, image);
            x.iter_mut().zip(direction).for_each(|(entry, d)| *entry += factor.clone() * d);
        }
        x
    };
    Ok(work.matrix(a, right.len(), &goals.iter().map(solution).collect::<Vec<_>>()))
}

/// Those of a matrix over CC.
pub fn eigenvalues(matrix: &Matrix) -> Result<Vec<Scalar>> {
    matrix.require_square()?;
    match attempt([matrix], |[a]| finite([a.eigenvalues()?]))? {
        Some([values]) => Ok(doubles::scalars(&values)),
        None => Ok(eigenvectors(matrix)?.0),
    }
}

/// The eigenvalues, and eigenvectors of length 1 whose largest entries are real, of a matrix over CC.
pub fn eigenvectors(matrix: &Matrix) -> Result<(Vec<Scalar>, Matrix)> {
    matrix.require_square()?;
    if let Some([values, vectors]) = attempt([matrix], |[a]| finite(a.eigenvectors()?))? {
        return Ok((doubles::scalars(&values), doubles::matrix(matrix, &vectors)));
    }
    let (work, mut t) = Work::start(matrix)?;
    let (q, scale) = (work.schur(&mut t)?, length(&t.concat()));
    let mut vectors = Vec::new();
    for k in 0..t.len() {
        work.interrupt.check()?;
        let mut weights = vec![Complex::with_val(work.bits, 1); k + 1];
        for i in (0..k).rev() {
            let sum = (i + 1..=k).fold(Complex::new(work.bits), |sum, j| sum + t[j][i].clone() * &weights[j]);
            let gap = t[k][k].clone() - &t[i][i];
            let is_zero = |z: &Complex| work.is_negligible(magnitude(z) >> (GUARD_BITS / 2), &scale);
            weights[i] = match (is_zero(&sum), is_zero(&gap)) {
                (true, _) => Complex::new(work.bits),
                (false, true) => sum / (scale.clone() >> work.shown_bits),
                (false, false) => sum / gap,
            };
        }
        let entry =
            |i: usize| q.iter().zip(&weights).fold(Complex::new(work.bits), |sum, (q, w)| sum + q[i].clone() * w);
        let vector: Column = (0..t.len()).map(entry).collect();
        let largest = vector.iter().max_by(|a, b| magnitude(a).total_cmp(&magnitude(b)));
        let divisor = largest.map_or_else(|| Complex::with_val(work.bits, 1), phase) * length(&vector);
        vectors.push(vector.into_iter().map(|entry| entry / &divisor).collect());
    }
    Ok(((0..t.len()).map(|k| work.scalar(&t[k][k], &scale)).collect(), work.matrix(matrix, t.len(), &vectors)))
}
