//! Primitives that make entries from entries.

use m2k_poly::{BasisRequest, Degree, Matrix, Poly, Vector};
use m2k_runtime::{List, Result, Value, Vm, bail};

use crate::matrix::{Entries, place};
use crate::module::Module;
use crate::registry::Registry;

type Engine<T> = m2k_arith::Result<T>;

pub fn unary(vm: &Vm, name: &str, operation: fn(&Matrix) -> Engine<Matrix>) {
    vm.primitive(name, move |vm: &mut Vm, a: Entries| Result::Ok(a.ring.entries(vm, operation(&a.matrix)?)));
}

pub fn binary(vm: &Vm, name: &str, operation: fn(&Matrix, &Matrix) -> Engine<Matrix>) {
    vm.primitive(name, move |vm: &mut Vm, a: Entries, b: Entries| {
        Result::Ok(a.ring.entries(vm, operation(&a.matrix, a.alike(&b)?)?))
    });
}

fn sized(vm: &Vm, name: &str, operation: fn(&Matrix, usize) -> Engine<Matrix>) {
    vm.primitive(name, move |vm: &mut Vm, size: usize, a: Entries| {
        Result::Ok(a.ring.entries(vm, operation(&a.matrix, size)?))
    });
}

fn blocks(vm: &Vm, name: &str, operation: fn(&Matrix, &[Matrix]) -> Engine<Matrix>) {
    vm.primitive(name, move |vm: &mut Vm, blocks: Vec<Entries>| {
        let Some((first, rest)) = blocks.split_first() else { bail!("expected at least one matrix") };
        let rest = rest.iter().map(|block| first.alike(block).cloned()).collect::<Result<Vec<_>>>()?;
        Ok(first.ring.entries(vm, operation(&first.matrix, &rest)?))
    });
}

fn row(like: &Matrix, entries: Vec<Poly>) -> Matrix {
    Matrix::row(like.ring().clone(), entries)
}

pub fn register(vm: &mut Vm) {
    unary(vm, "engineNegate", Matrix::neg);
    unary(vm, "engineTranspose", |a| Ok(a.transpose()));
    unary(vm, "engineDual", |a| a.transpose().try_map(|f| a.ring().reduce(a.ring().antipode(f))));
    binary(vm, "engineSum", Matrix::add);
    binary(vm, "engineProduct", m2k_linalg::product);
    binary(vm, "engineTensor", Matrix::tensor);
    binary(vm, "engineDiff", |a, b| a.as_operators().kronecker(b, |f, g| a.ring().differentiate(f, g)));
    binary(vm, "engineContract", |a, b| a.as_operators().kronecker(b, |f, g| a.ring().contract(f, g)));
    blocks(vm, "engineBeside", Matrix::beside);
    blocks(vm, "engineDirectSum", |first, rest| Ok(first.direct_sum(rest)));
    blocks(vm, "engineAbove", above);
    sized(vm, "engineExteriorPower", Matrix::exterior_power);
    sized(vm, "engineKoszul", Matrix::koszul);
    sized(vm, "engineProducts", |a, size| Ok(row(a, a.products(size)?)));
    sized(vm, "enginePfaffians", |a, size| Ok(row(a, a.pfaffians(size)?)));
    sized(vm, "engineInitialForms", |a, parts| Ok(a.initial_forms(parts)));
    unary(vm, "engineLeadTerms", |a| Ok(a.lead_terms()));
    vm.primitive("engineScale", scale);
    vm.primitive("engineCombination", combination);
    vm.primitive("engineSubmatrix", submatrix);
    vm.primitive("engineReshape", |vm: &mut Vm, target: Module, source: Module, a: Entries| {
        Result::Ok(a.ring.entries(vm, a.matrix.reshape(target.cover, source.cover)?))
    });
    vm.primitive(
        "engineMinors",
        |vm: &mut Vm, size: usize, a: Entries, first: Option<(Vec<usize>, Vec<usize>)>, limit: Option<usize>| {
            let first = first.as_ref().map(|(rows, columns)| (&rows[..], &columns[..]));
            Result::Ok(a.ring.entries(vm, row(&a.matrix, a.matrix.minors(size, first, limit.unwrap_or(usize::MAX))?)))
        },
    );
    vm.primitive("engineLeadRows", |a: Entries| {
        a.matrix
            .columns()
            .iter()
            .map(|column| Some(column.lead(&a.ring.engine, a.matrix.target())?.row))
            .collect::<Value>()
    });
    vm.primitive("engineLastRows", |a: Entries| {
        a.matrix.columns().iter().map(|column| column.entries().iter().map(|(row, _)| *row).max()).collect::<Value>()
    });
    vm.primitive("engineColumnOrder", |a: Entries, by_degree: i64, by_lead: i64| {
        Ok(a.matrix.column_order(0.cmp(&by_degree), 0.cmp(&by_lead))?)
    });
    vm.primitive("engineColumnsInSubring", |parts: usize, a: Entries| a.matrix.columns_in_subring(parts));
    vm.primitive("engineMonomials", |vm: &mut Vm, a: Entries, variables: Vec<usize>| {
        a.ring.variables(&variables)?;
        Result::Ok(a.ring.entries(vm, a.matrix.monomials(&variables)?))
    });
    vm.primitive("engineCoefficients", |vm: &mut Vm, a: Entries, variables: Vec<usize>, monomials: Entries| {
        a.ring.variables(&variables)?;
        Result::Ok(a.ring.entries(vm, a.matrix.coefficients(&variables, a.alike(&monomials)?)?))
    });
    vm.primitive("engineHomogenize", homogenize);
    vm.primitive("engineDivideByVariable", divide_by_variable);
    vm.primitive("engineStandardMonomials", standard_monomials);
}

fn above(first: &Matrix, rest: &[Matrix]) -> Engine<Matrix> {
    if rest.iter().any(|block| block.column_count() != first.column_count()) {
        return Err(m2k_arith::Error::invalid("matrices have different numbers of columns"));
    }
    let flip = |block: &Matrix| block.transpose().with_degree(first.degree().clone());
    Ok(flip(first).beside(&rest.iter().map(flip).collect::<Vec<_>>())?.transpose())
}

/// Multiplies each entry by a scalar, on the left or on the right.
fn scale(vm: &mut Vm, scalar: Value, a: Entries, on_left: bool) -> Result {
    let (engine, c) = (&a.ring.engine, a.ring.coerce(vm, &scalar)?);
    let scaled = a.matrix.try_map(|f| if on_left { engine.mul(&c, f) } else { engine.mul(f, &c) })?;
    let degree =
        engine.degree(&c).map_or_else(|| a.matrix.degree().clone(), |d| m2k_poly::add_degrees(&d, a.matrix.degree()));
    Ok(a.ring.entries(vm, scaled.with_degree(degree)))
}

/// The sum of the entries of a row, each times its coefficient.
fn combination(vm: &mut Vm, Entries { ring, matrix }: Entries, coefficients: List) -> Result {
    let coefficients = coefficients.iter().map(|c| ring.coerce(vm, c)).collect::<Result<Vec<_>>>()?;
    let pairs =
        coefficients.iter().zip(matrix.columns()).filter_map(|(c, column)| Some([c, &column.entries().first()?.1]));
    ring.reduced(ring.engine.sum_of_products(pairs)?)
}

fn submatrix(
    vm: &mut Vm,
    Entries { ring, mut matrix }: Entries,
    rows: Option<Vec<i64>>,
    columns: Option<Vec<i64>>,
) -> Result {
    let places =
        |indices: Vec<i64>, count| indices.into_iter().map(|index| place(index, count)).collect::<Result<Vec<_>>>();
    if let Some(columns) = columns {
        matrix = matrix.select_columns(&places(columns, matrix.column_count())?);
    }
    if let Some(rows) = rows {
        matrix = matrix.select_rows(&places(rows, matrix.row_count())?);
    }
    Ok(ring.entries(vm, matrix))
}

/// `row_weights` are added to the weights of the terms in each row.
fn homogenize(vm: &mut Vm, a: Entries, variable: usize, weights: Vec<i64>, row_weights: Vec<i64>) -> Result {
    a.ring.variables(&[variable])?;
    let (engine, rises) = (&a.ring.engine, weights.get(variable).is_some_and(|&weight| weight > 0));
    let offset = |row: usize| row_weights.get(row).copied().unwrap_or(0);
    let column = |column: &Vector| {
        let ranges =
            column.entries().iter().filter_map(|(row, f)| Some((engine.weight_range(f, &weights)?, offset(*row))));
        let ends = ranges.map(|((least, greatest), offset)| offset + if rises { greatest } else { least });
        let goal = if rises { ends.max() } else { ends.min() }.unwrap_or(0);
        column
            .entries()
            .iter()
            .map(|(row, f)| Ok((*row, engine.homogenize(f, variable, &weights, goal - offset(*row))?)))
            .collect()
    };
    let columns = a.matrix.columns().iter().map(column).collect::<Result<_>>()?;
    Ok(a.ring.entries(vm, Matrix::from_columns(engine.clone(), a.matrix.target().clone(), columns)))
}

/// Divides each column by the highest power of a variable, up to `limit`; gives too the highest power used.
fn divide_by_variable(vm: &mut Vm, a: Entries, variable: usize, limit: Option<i32>) -> Result<(Value, i32)> {
    a.ring.variables(&[variable])?;
    let (engine, monoid) = (&a.ring.engine, a.ring.engine.monoid());
    let (mut columns, mut highest) = (Vec::new(), 0);
    for column in a.matrix.columns() {
        let least = column.terms().map(|term| monoid.exponent(term.monomial, variable)).min();
        let power = least.unwrap_or(0).min(limit.unwrap_or(i32::MAX));
        let divisor = Poly::term(1i64.into(), &monoid.power(&monoid.variable(variable), power.into())?);
        columns.push(column.try_map(|f| engine.contract(&divisor, f))?);
        highest = highest.max(power);
    }
    Ok((a.ring.entries(vm, Matrix::from_columns(engine.clone(), a.matrix.target().clone(), columns)), highest))
}

type Bound = Option<Vec<i64>>;

fn standard_monomials(
    vm: &mut Vm,
    leads: Entries,
    range: (Bound, Bound),
    variables: Vec<usize>,
    limit: Option<usize>,
    truncate: bool,
) -> Result {
    leads.ring.variables(&variables)?;
    let request = BasisRequest {
        lowest: range.0.map(Degree::from),
        highest: range.1.map(Degree::from),
        variables,
        limit,
        truncate,
    };
    Ok(leads.ring.entries(vm, leads.matrix.standard_monomials(&request)?))
}
