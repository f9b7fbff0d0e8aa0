//! What all pictures share. A notebook shows SVG as an image, which cannot see the page's theme, so the background is
//! transparent and every colour is a middle tone.

use m2k_runtime::{Error, Result};
use plotters::coord::Shift;
use plotters::prelude::*;

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub const INK: RGBColor = RGBColor(0x7c, 0x7c, 0x7c);
const PALETTE: [RGBColor; 5] = [
    RGBColor(0x2f, 0x86, 0xd6),
    RGBColor(0xd9, 0x6c, 0x1e),
    RGBColor(0x2a, 0x9d, 0x62),
    RGBColor(0xb5, 0x5f, 0xc4),
    RGBColor(0xd8, 0x4f, 0x62),
];
const TITLE_HEIGHT: u32 = 28;

pub fn colour(index: usize) -> RGBColor {
    PALETTE[index % PALETTE.len()]
}

pub fn lettering(colour: &RGBColor) -> TextStyle<'static> {
    ("sans-serif", 17).into_font().color(colour)
}

/// The SVG text of what `draw` puts on a canvas of that size, below the title.
pub fn render(title: Option<&str>, (width, height): (u32, u32), draw: impl FnOnce(&Canvas) -> Drawn) -> Result<String> {
    let mut svg = String::new();
    let top = if title.is_some() { TITLE_HEIGHT } else { 0 };
    let paint = |whole: Canvas| {
        if let Some(title) = title {
            whole.draw_text(title, &lettering(&INK), (12, 8))?;
        }
        draw(&whole.margin(top, 0, 0, 0))?;
        whole.present()
    };
    paint(SVGBackend::with_string(&mut svg, (width, height + top)).into_drawing_area())
        .map_err(|error| Error::new(format!("cannot draw the picture: {error}")))?;
    Ok(svg)
}
