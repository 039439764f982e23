//! The speed chart: a panel for each operation, and in it four bars of time for each size.

use anyhow::{Context, Result};

use super::Figures;
use crate::sets::SIZES;

const PANELS: [(&str, &str); 3] = [
    ("keygen", "Key generation"),
    ("encap", "Encapsulation"),
    ("decap", "Decapsulation"),
];

/// Name, unit in the result keys, and colour. The page shows through, so all are mid-tones.
const BARS: [(&str, &str, &str); 4] = [
    ("Goppa", "microseconds", OURS),
    ("PQClean (AVX2)", "pqclean_microseconds", "#8c959f"),
    ("pq-mceliece", "pq_mceliece_microseconds", "#c9913a"),
    ("libmceliece", "libmceliece_microseconds", "#3f9d63"),
];
const OURS: &str = "#2f81f7";
const TEXT: &str = "#737d88";

const LABEL: &str = r#"font-size="13" text-anchor="end""#;
const HEADING: &str = r#"font-size="14" font-weight="bold""#;

const LEFT: usize = 72;
const TOP: usize = 66;
const PANEL_WIDTH: usize = 260;
const LONGEST_BAR: f64 = 190.0;
const BAR_PITCH: usize = 15;
const GROUP_PITCH: usize = 73;

pub fn svg(figures: &Figures, caption: &str) -> Result<String> {
    let mut shapes = Vec::new();
    for (index, (name, _, colour)) in BARS.iter().enumerate() {
        let x = LEFT + [0, 80, 220, 340][index];
        shapes.push(bar(x, 10, 12.0, colour));
        shapes.push(text(x + 18, 21, r#"font-size="13""#, name));
    }
    for (row, size) in SIZES.iter().enumerate() {
        let y = TOP + row * GROUP_PITCH + 3 * BAR_PITCH / 2 + 10;
        shapes.push(text(LEFT - 10, y, LABEL, size));
    }
    for (column, (operation, title)) in PANELS.iter().enumerate() {
        let x = LEFT + column * PANEL_WIDTH;
        shapes.push(text(x, TOP - 12, HEADING, title));
        shapes.extend(panel(figures, x, operation)?);
    }
    let width = LEFT + PANELS.len() * PANEL_WIDTH;
    let height = TOP + SIZES.len() * GROUP_PITCH + 18;
    let caption = caption.replace('&', "&amp;").replace('<', "&lt;");
    shapes.push(text(LEFT, height - 8, "", &caption));
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"{TEXT}\" role=\"img\">\n\
         <title>Time of each operation for Goppa and its peers</title>\n{}\n</svg>\n",
        shapes.join("\n")
    ))
}

fn panel(figures: &Figures, x: usize, operation: &str) -> Result<Vec<String>> {
    let figure = |size: &str, unit: &str| -> Result<f64> {
        let key = format!("mceliece{size}f.{operation}.{unit}");
        figures
            .get(&key)
            .copied()
            .with_context(|| format!("the chart needs {key}: drop the filters"))
    };
    let mut slowest: f64 = 0.0;
    for size in SIZES {
        for (_, unit, _) in BARS {
            slowest = slowest.max(figure(size, unit)?);
        }
    }
    let mut shapes = Vec::new();
    for (row, size) in SIZES.iter().enumerate() {
        for (index, (_, unit, colour)) in BARS.into_iter().enumerate() {
            let time = figure(size, unit)?;
            let y = TOP + row * GROUP_PITCH + index * BAR_PITCH;
            let length = LONGEST_BAR * time / slowest;
            let (mut label, mut style) = (duration(time), String::new());
            if colour == OURS {
                label += &format!(" ({:.2}×)", figure(size, "speedup")?);
                style = format!(r#"fill="{OURS}" font-weight="bold""#);
            }
            shapes.push(bar(x, y, length, colour));
            shapes.push(text(x + length as usize + 5, y + 10, &style, &label));
        }
    }
    Ok(shapes)
}

/// Microseconds to three digits, with their unit.
fn duration(microseconds: f64) -> String {
    let (value, unit) = match microseconds {
        ..1000.0 => (microseconds, "µs"),
        _ => (microseconds / 1000.0, "ms"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

fn bar(x: usize, y: usize, length: f64, colour: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{length:.1}" height="12" rx="1" fill="{colour}"/>"#)
}

fn text(x: usize, y: usize, attributes: &str, content: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" {attributes}>{content}</text>"#)
}
