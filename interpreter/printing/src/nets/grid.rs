//! Nets in rows and columns: `netList`, and the layout of tables and matrices.

use super::{row, spaces};
use crate::view::{each, net};
use m2k_runtime::{List, Net, Options, Result, Value, Vm, bail, checked_length, display_width};

#[derive(Clone, Copy)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

impl Alignment {
    /// Pads `net` to `width` with spaces. An odd space of a centred net goes to the left.
    pub fn apply(self, net: Net, width: usize) -> Net {
        let spare = width.saturating_sub(net.width);
        let left = match self {
            _ if spare == 0 => return net,
            Alignment::Left => return widened(net, width),
            Alignment::Center => spare.div_ceil(2),
            Alignment::Right => spare,
        };
        Net::join(&[row(spaces(left)), net, row(spaces(spare - left))])
    }
}

fn widened(mut net: Net, width: usize) -> Net {
    if let Some(last) = net.rows.last_mut() {
        last.extend(spaces(width - display_width(last)));
    }
    Net { width, ..net }
}

/// A layout. Rules are numbered by the row or column that follows them.
#[derive(Default)]
pub struct Grid {
    /// One for each column; the last serves for any further ones.
    pub alignments: Vec<Alignment>,
    pub horizontal_space: usize,
    pub vertical_space: usize,
    pub row_rules: Vec<usize>,
    pub column_rules: Vec<usize>,
    /// The row whose baseline is that of the whole.
    pub base_row: usize,
}

pub fn register(vm: &mut Vm) {
    let defaults = [
        ("Alignment", vm.key("Left")),
        ("BaseRow", 0.into()),
        ("Boxes", true.into()),
        ("HorizontalSpace", 0.into()),
        ("VerticalSpace", 0.into()),
    ];
    vm.method_with_options("netList", &defaults);
    vm.install("netList", "VisibleList", net_list);
}

fn net_list(vm: &mut Vm, options: Options, rows: List) -> Result<Net> {
    let cells = each(vm, &rows, |vm, cells| match cells.items() {
        Some(items) if vm.is_instance(cells, &vm.classes.list) => each(vm, items, cell),
        _ => Ok(vec![cell(vm, cells)?]),
    })?;
    let columns = cells.iter().map(Vec::len).max().unwrap_or(0);
    let (row_rules, column_rules) = match options.get(vm, "Boxes")? {
        Value::List(both) | Value::Sequence(both) if both.len() == 2 => (both[0].clone(), both[1].clone()),
        either => (either.clone(), either),
    };
    let alignment: Value = options.get(vm, "Alignment")?;
    let grid = Grid {
        alignments: each(vm, alignment.items().unwrap_or(std::slice::from_ref(&alignment)), alignment_named)?,
        horizontal_space: checked_length(options.get(vm, "HorizontalSpace")?)?,
        vertical_space: checked_length(options.get(vm, "VerticalSpace")?)?,
        row_rules: rules(&row_rules, cells.len())?,
        column_rules: rules(&column_rules, columns)?,
        base_row: options.get(vm, "BaseRow")?,
    };
    if grid.base_row >= cells.len().max(1) {
        bail!("netList: base row out of bounds");
    }
    if columns == 0 && grid.column_rules == [0] {
        return Ok(Net::from_text("++\n++"));
    }
    Ok(grid.lay_out(cells))
}

fn cell(vm: &mut Vm, value: &Value) -> Result<Net> {
    if value.is_null() { Ok(row("")) } else { net(vm, value) }
}

fn rules(choice: &Value, count: usize) -> Result<Vec<usize>> {
    match choice {
        Value::True => Ok((0..=count).collect()),
        Value::False => Ok(Vec::new()),
        Value::List(_) | Value::Sequence(_) => choice.to(),
        _ => bail!("expected Boxes to be true, false, or a pair of lists of positions"),
    }
}

fn alignment_named(vm: &mut Vm, name: &Value) -> Result<Alignment> {
    let known = [("Left", Alignment::Left), ("Center", Alignment::Center), ("Right", Alignment::Right)];
    match known.into_iter().find(|(known, _)| *name == vm.key(known)) {
        Some((_, alignment)) => Ok(alignment),
        None => bail!("expected Alignment to be Left, Center, Right, or a list of those"),
    }
}

fn flags(positions: &[usize], count: usize) -> Vec<bool> {
    let mut flags = vec![false; count + 1];
    positions.iter().filter(|position| **position <= count).for_each(|position| flags[*position] = true);
    flags
}

impl Grid {
    pub fn lay_out(&self, cells: Vec<Vec<Net>>) -> Net {
        let mut widths = vec![0; cells.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in cells.iter().flat_map(|cells| cells.iter().enumerate()) {
            widths[column] = widths[column].max(cell.width);
        }
        let (count, ruled_columns) = (cells.len(), flags(&self.column_rules, widths.len()));
        let ruled_rows = flags(&self.row_rules, count);
        let gaps: Vec<Vec<u8>> = (0..=widths.len())
            .map(|index| gap(index, widths.len(), ruled_columns[index], self.horizontal_space, b' ', b'|'))
            .collect();
        let blank = self.line(Vec::new(), &widths, &gaps).rows.concat();
        let overhang = spaces(if ruled_columns[widths.len()] { 0 } else { self.horizontal_space });
        let rule: Vec<u8> = blank.iter().chain(&overhang).map(|byte| if *byte == b'|' { b'+' } else { b'-' }).collect();
        let between = |index: usize| {
            let pattern = gap(index, count, ruled_rows[index], self.vertical_space, false, true);
            pattern.into_iter().map(|is_rule| if is_rule { rule.clone() } else { blank.clone() })
        };
        let (mut rows, mut height) = (Vec::new(), 0);
        for (index, cells) in cells.into_iter().enumerate() {
            rows.extend(between(index));
            let line = self.line(cells, &widths, &gaps);
            if index == self.base_row {
                height = rows.len() as i64 + line.height;
            }
            rows.extend(line.rows);
        }
        rows.extend(between(count));
        Net::from_rows(rows, height)
    }

    fn line(&self, mut cells: Vec<Net>, widths: &[usize], gaps: &[Vec<u8>]) -> Net {
        cells.resize_with(widths.len(), || row(""));
        let height = cells.iter().map(|cell| cell.height).fold(1, i64::max);
        let depth = cells.iter().map(Net::depth).fold(0, i64::max);
        let upright = |gap: &Vec<u8>| Net::from_rows(vec![gap.clone(); (height + depth) as usize], height);
        let mut parts = vec![upright(&gaps[0])];
        for (column, cell) in cells.into_iter().enumerate() {
            let alignment = self.alignments.get(column).or(self.alignments.last()).unwrap_or(&Alignment::Left);
            parts.extend([alignment.apply(cell, widths[column]), upright(&gaps[column + 1])]);
        }
        Net::join(&parts)
    }
}

/// What comes before item `index` of `count`: space between items, and on each inner side of a rule.
fn gap<T: Clone>(index: usize, count: usize, ruled: bool, space: usize, blank: T, rule: T) -> Vec<T> {
    let side = |inner: bool| vec![blank.clone(); if inner { space } else { 0 }];
    if ruled { [side(index > 0), vec![rule], side(index < count)].concat() } else { side(index > 0 && index < count) }
}
