//! A table of positive integers, shaded by their logarithms.

use crate::canvas::{INK, colour, lettering, render};
use m2k_runtime::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const ROW_HEIGHT: i32 = 34;
const DIGIT_WIDTH: i32 = 9;
const PALE: RGBColor = RGBColor(0xd4, 0xe7, 0xf8);

/// `rows` has a label and the entries of each row. Zeros are left blank.
pub fn draw(title: Option<String>, columns: Vec<String>, rows: Vec<(String, Vec<usize>)>) -> Result<String> {
    let largest = rows.iter().flat_map(|(_, entries)| entries).copied().max().unwrap_or(0).max(2);
    let width = DIGIT_WIDTH * (largest.ilog10() as i32 + 1).max(3) + 18;
    let title_width = title.as_ref().map_or(0, |title| DIGIT_WIDTH * (title.chars().count() as i32 + 2));
    let size = ((width * (columns.len() as i32 + 1)).max(title_width), ROW_HEIGHT * (rows.len() as i32 + 1));
    render(title.as_deref(), (size.0 as u32, size.1 as u32), |canvas| {
        let write = |text: &str, ink: &RGBColor, column: i32, row: i32| {
            let centre = (column * width + width / 2, row * ROW_HEIGHT + ROW_HEIGHT / 2);
            canvas.draw_text(text, &lettering(ink).pos(Pos::new(HPos::Center, VPos::Center)), centre)
        };
        (1..).zip(&columns).try_for_each(|(column, label)| write(label, &INK, column, 0))?;
        for (row, (label, entries)) in (1..).zip(&rows) {
            write(label, &INK, 0, row)?;
            for (column, &entry) in (1..).zip(entries) {
                let (left, top) = (column * width, row * ROW_HEIGHT);
                let corners = [(left + 1, top + 1), (left + width - 1, top + ROW_HEIGHT - 1)];
                if entry == 0 {
                    canvas.draw(&Rectangle::new(corners, INK.mix(0.1).filled()))?;
                    continue;
                }
                // The cell is opaque, so that its number has the same contrast in every theme.
                canvas.draw(&Rectangle::new(corners, PALE.filled()))?;
                canvas.draw(&Rectangle::new(corners, colour(0).mix((entry as f64).log(largest as f64)).filled()))?;
                write(&entry.to_string(), &BLACK, column, row)?;
            }
        }
        Ok(())
    })
}
