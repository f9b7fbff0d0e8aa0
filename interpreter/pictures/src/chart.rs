//! Lines, dots, regions and curves in a pair of axes.

use crate::canvas::{INK, colour, lettering, render};
use crate::curve;
use m2k_runtime::{Error, FromValue, Result, Value};
use plotters::prelude::*;
use std::ops::Range;

pub type Point = (f64, f64);

/// A finite double.
struct Real(f64);

impl FromValue for Real {
    const EXPECTED: &'static str = "a finite real number";

    fn from_value(value: &Value) -> Option<Real> {
        match value {
            Value::Double(number) => Some(Real(number.get())),
            Value::Real(float) => Some(float.to_f64()).filter(|double| double.is_finite()).map(Real),
            _ => None,
        }
    }
}

pub struct Window {
    x: Range<f64>,
    y: Range<f64>,
}

impl FromValue for Window {
    const EXPECTED: &'static str = "ranges that are neither too narrow nor too wide for double precision";

    fn from_value(value: &Value) -> Option<Window> {
        // Ticks are found by adding steps, which must not vanish beside the ends.
        let range = |(Real(low), Real(high))| {
            let width: f64 = high - low;
            (width.is_finite() && width > 1e-12 * low.abs().max(high.abs()).max(1e-200)).then_some(low..high)
        };
        let (x, y) = FromValue::from_value(value)?;
        Some(Window { x: range(x)?, y: range(y)? })
    }
}

impl Window {
    /// The point at these fractions of the width and the height.
    pub fn at(&self, [across, up]: [f64; 2]) -> Point {
        (self.x.start + across * (self.x.end - self.x.start), self.y.start + up * (self.y.end - self.y.start))
    }

    pub fn contains(&self, &(x, y): &Point) -> bool {
        (self.x.start..=self.x.end).contains(&x) && (self.y.start..=self.y.end).contains(&y)
    }

    /// The runs of points that lie inside.
    pub fn clip(&self, path: &[Point]) -> Vec<Vec<Point>> {
        path.split(|point| !self.contains(point)).filter(|run| run.len() > 1).map(Vec::from).collect()
    }
}

enum Mark {
    Lines(Vec<Vec<Point>>),
    Dots { centres: Vec<Point>, filled: bool },
    Region(Vec<Point>),
}

fn mark(kind: &str, data: &Value, window: &Window) -> Result<Mark> {
    let points =
        || -> Result<Vec<Point>> { Ok(data.to::<Vec<(Real, Real)>>()?.into_iter().map(|(x, y)| (x.0, y.0)).collect()) };
    Ok(match kind {
        "line" => Mark::Lines(window.clip(&points()?)),
        "curve" => {
            let terms = data.to::<Vec<(_, Real)>>()?.into_iter().map(|(exponents, Real(c))| (exponents, c));
            Mark::Lines(curve::arcs(&terms.collect::<Vec<_>>(), window)?)
        }
        "dots" | "rings" => Mark::Dots {
            centres: points()?.into_iter().filter(|point| window.contains(point)).collect(),
            filled: kind == "dots",
        },
        "region" => Mark::Region(points()?),
        _ => return Err(Error::new(format!("unknown kind of mark {kind}"))),
    })
}

/// Each layer is a kind of mark, the number of its colour, and its data. An axis of `integral` has no fractional labels.
pub fn draw(
    (title, (x_name, y_name)): (Option<String>, (String, String)),
    (size, integral): ((u32, u32), (bool, bool)),
    ranges: Value,
    layers: Vec<(String, (usize, Value))>,
) -> Result<String> {
    let window: Window = ranges.to()?;
    let marks = layers
        .iter()
        .map(|(kind, (index, data))| Ok((mark(kind, data, &window)?, colour(*index))))
        .collect::<Result<Vec<_>>>()?;
    render(title.as_deref(), size, |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(window.x.clone(), window.y.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(INK.mix(0.2))
            .axis_style(INK)
            .label_style(lettering(&INK))
            .x_labels(tick_count(&window.x, integral.0))
            .y_labels(tick_count(&window.y, integral.1))
            .x_label_formatter(&|tick| tick_label(*tick, &window.x))
            .y_label_formatter(&|tick| tick_label(*tick, &window.y))
            .x_desc(x_name)
            .y_desc(y_name)
            .draw()?;
        for (mark, colour) in marks {
            let stroke = colour.stroke_width(2);
            match mark {
                Mark::Lines(paths) => chart.draw_series(paths.into_iter().map(|path| PathElement::new(path, stroke))),
                Mark::Dots { centres, filled } => {
                    let style = if filled { colour.filled() } else { stroke };
                    chart.draw_series(centres.into_iter().map(|centre| Circle::new(centre, 4, style)))
                }
                Mark::Region(corners) => chart.draw_series([Polygon::new(corners, colour.mix(0.22))]),
            }?;
        }
        Ok(())
    })
}

/// No more ticks than integers keeps the step at 1 or above.
fn tick_count(range: &Range<f64>, integral: bool) -> usize {
    let integers = (range.end.floor() - range.start.ceil() + 1.0) as usize;
    if integral { integers.clamp(2, 10) } else { 10 }
}

/// Without the rounding error of the steps.
fn tick_label(tick: f64, range: &Range<f64>) -> String {
    if tick.abs() < 1e-9 * (range.end - range.start) {
        return "0".into();
    }
    let rounded = format!("{tick:.13e}").parse().unwrap_or(tick);
    if (1e-4..1e6).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}
