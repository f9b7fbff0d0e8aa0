//! Expressions with rows and columns: matrices, vectors and tables.

use super::{Kind, compact};
use crate::nets::{Alignment, Grid};
use crate::view::{each, joined, net, plain, tex, text};
use m2k_runtime::{List, Result, Value, Vm, bail};

/// The parts of a `MatrixExpression`: rows, or a list of them, and then options.
#[derive(Default)]
pub struct Matrix {
    pub rows: Vec<List>,
    /// Those of the target and of the source.
    pub degrees: Option<(List, List)>,
    /// The sizes of the blocks of rows and of columns.
    blocks: Option<(Vec<usize>, Vec<usize>)>,
    /// The target and source of a zero matrix, which has no rows.
    pub zero: Option<List>,
    pub mutable: bool,
}

impl Matrix {
    pub fn read(vm: &Vm, parts: &[Value]) -> Result<Matrix> {
        let mut matrix = Matrix::default();
        for part in parts {
            let Some((key, value)) = vm.as_option(part) else {
                matrix.rows.push(part.to()?);
                continue;
            };
            let name = if let Value::Symbol(symbol) = key { Some(symbol.clone()) } else { key.name() };
            match name.as_ref().map(|symbol| symbol.name()) {
                Some("Degrees") => matrix.degrees = value.to()?,
                Some("Blocks") => matrix.blocks = value.to()?,
                Some("zero") => matrix.zero = value.to()?,
                Some("MutableMatrix") => matrix.mutable = value.to()?,
                _ => bail!("expected the options of a matrix expression to be Degrees, Blocks, zero or MutableMatrix"),
            }
        }
        if let [only] = &matrix.rows[..]
            && parts.len() > 1
            && only.first().is_some_and(|first| vm.class_of(first).is(&vm.classes.list))
        {
            matrix.rows = only.iter().map(Value::to).collect::<Result<_>>()?;
        }
        Ok(matrix)
    }

    fn columns(&self) -> usize {
        self.rows.first().map_or(0, |row| row.len())
    }

    /// The rows and the columns before which one block ends and another starts.
    fn rules(&self) -> (Vec<usize>, Vec<usize>) {
        let inner = |sizes: &[usize]| {
            let starts = sizes.iter().scan(0usize, |end, size| Some(std::mem::replace(end, end.saturating_add(*size))));
            starts.filter(|start| *start > 0).collect()
        };
        self.blocks.as_ref().map(|(rows, columns)| (inner(rows), inner(columns))).unwrap_or_default()
    }

    fn row_degrees(&self) -> Option<&List> {
        self.degrees.as_ref().map(|(target, _)| target).filter(|target| target.len() == self.rows.len())
    }
}

/// The entries of a `SparseVectorExpression`, which has a length and a list of positions with their values.
pub fn dense(parts: &[Value]) -> Result<Vec<Value>> {
    let mut entries = vec![Value::Int(0); m2k_runtime::checked_length(parts[0].to()?)?];
    for (index, entry) in parts[1].to::<Vec<(i64, Value)>>()? {
        let index = m2k_runtime::resolve_index(index, entries.len())?;
        entries[index] = entry;
    }
    Ok(entries)
}

fn column(entries: &[Value]) -> Matrix {
    Matrix { rows: entries.iter().map(|entry| List::new(vec![entry.clone()])).collect(), ..Matrix::default() }
}

fn cells<T>(vm: &mut Vm, rows: &[List], show: fn(&mut Vm, &Value) -> Result<T>) -> Result<Vec<Vec<T>>> {
    rows.iter().map(|row| each(vm, row, show)).collect()
}

pub fn planar(vm: &mut Vm, kind: Kind, parts: &[Value]) -> Result {
    let matrix = match kind {
        Kind::Table => {
            let alignments = vec![Alignment::Center];
            let grid = Grid { alignments, horizontal_space: 2, vertical_space: 1, ..Grid::default() };
            return Ok(grid.lay_out(cells(vm, &Matrix::read(vm, parts)?.rows, net)?).into());
        }
        Kind::MatrixExpression => Matrix::read(vm, parts)?,
        Kind::VectorExpression => column(parts),
        _ => return sparse_sum(vm, parts).and_then(|sum| net(vm, &sum)).map(Value::from),
    };
    if matrix.zero.is_some() || matrix.columns() == 0 {
        return Ok("0".into());
    }
    let compact: bool = vm.setting("compactMatrixForm")?;
    let mut cells = cells(vm, &matrix.rows, if compact { compact::entry } else { net })?;
    let (row_rules, mut column_rules) = matrix.rules();
    column_rules.extend([0, matrix.columns()]);
    let grid = Grid {
        alignments: vec![if compact && kind == Kind::MatrixExpression { Alignment::Left } else { Alignment::Center }],
        horizontal_space: if compact || kind == Kind::VectorExpression { 1 } else { 2 },
        vertical_space: if compact { 0 } else { 1 },
        row_rules,
        column_rules,
        base_row: 0,
    };
    let Some(degrees) = matrix.row_degrees() else { return Ok(grid.lay_out(cells).into()) };
    // The degrees are a column of their own, outside the bars.
    let degrees = each(vm, degrees, net)?;
    cells.iter_mut().zip(degrees).for_each(|(cells, degree)| cells.insert(0, degree));
    let column_rules = grid.column_rules.iter().map(|rule| rule + 1).collect();
    let alignments = vec![Alignment::Left, grid.alignments[0]];
    Ok(Grid { alignments, column_rules, ..grid }.lay_out(cells).into())
}

/// A sparse vector as a combination of the unit vectors `<0>`, `<1>` and so on.
fn sparse_sum(vm: &mut Vm, parts: &[Value]) -> Result {
    let entries = parts[1].to::<Vec<(i64, Value)>>()?.into_iter();
    let terms = entries.map(|(index, entry)| Kind::Product.of(vm, [entry, format!("<{index}>").into()]));
    Ok(Kind::Sum.of(vm, terms.collect::<Vec<_>>()))
}

pub fn on_one_line(vm: &mut Vm, kind: Kind, parts: &[Value]) -> Result<Vec<u8>> {
    let list = |vm: &mut Vm, items: &[Value]| plain(vm, &Value::list(items));
    match kind {
        Kind::Table => Ok(text!("Table ", list(vm, parts)?)),
        Kind::VectorExpression => Ok(text!("vector ", list(vm, parts)?)),
        Kind::MatrixExpression => match Matrix::read(vm, parts)? {
            Matrix { zero: Some(modules), mutable, .. } => {
                let map = text!("map(", joined(vm, &modules, ", ", plain)?, ", 0)");
                Ok(if mutable { text!("mutableMatrix ", map) } else { map })
            }
            Matrix { rows, mutable, .. } => {
                let rows: Vec<Value> = rows.iter().map(|row| Value::list(&row[..])).collect();
                Ok(text!(if mutable { "mutableMatrix " } else { "matrix " }, list(vm, &rows)?))
            }
        },
        _ => Ok(text!("{", joined(vm, &dense(parts)?, ",", plain)?, "}")),
    }
}

pub fn typeset(vm: &mut Vm, kind: Kind, parts: &[Value]) -> Result<Vec<u8>> {
    match kind {
        Kind::Table if parts.is_empty() => Ok(text!("{}")),
        Kind::Table => {
            let table = Matrix::read(vm, parts)?;
            Ok(array(&table, cells(vm, &table.rows, tex)?))
        }
        Kind::MatrixExpression => typeset_matrix(vm, &Matrix::read(vm, parts)?),
        Kind::VectorExpression if parts.is_empty() => Ok(text!("0")),
        Kind::VectorExpression => {
            Ok(text!("\\left(\\!\\begin{array}{c}\n", joined(vm, parts, r"\\", tex)?, r"\end{array}\!\right)"))
        }
        _ => typeset(vm, Kind::VectorExpression, &dense(parts)?),
    }
}

fn typeset_matrix(vm: &mut Vm, matrix: &Matrix) -> Result<Vec<u8>> {
    if matrix.zero.is_some() || matrix.columns() == 0 {
        return Ok(text!("0"));
    }
    let mut cells = cells(vm, &matrix.rows, tex)?;
    let mut margin = Vec::new();
    if let Some(degrees) = matrix.row_degrees() {
        // Phantoms make each degree as tall as its row.
        let mut lines = Vec::new();
        for (degree, cells) in each(vm, degrees, tex)?.into_iter().zip(&mut cells) {
            lines.push(text!(degree, r"\vphantom{", cells.concat(), "}"));
            cells.iter_mut().take(1).for_each(|first| *first = text!(r"\vphantom{", degree, "}", first));
        }
        margin = text!(r"\begin{array}{l}", lines.join(&br"\\"[..]), r"\end{array}");
    }
    Ok(text!(margin, r"\left(\!", array(matrix, cells), r"\!\right)"))
}

fn array(matrix: &Matrix, cells: Vec<Vec<Vec<u8>>>) -> Vec<u8> {
    let (row_rules, column_rules) = matrix.rules();
    let columns: String =
        (0..matrix.columns()).map(|column| if column_rules.contains(&column) { "|c" } else { "c" }).collect();
    let lines = cells
        .iter()
        .enumerate()
        .map(|(index, cells)| text!(if row_rules.contains(&index) { "\\hline\n" } else { "" }, cells.join(&b'&')));
    text!(r"\begin{array}{", columns, "}\n", lines.collect::<Vec<_>>().join(&b"\\\\\n"[..]), "\n\\end{array}")
}
