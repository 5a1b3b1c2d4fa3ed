//! Boards in a row, as an SVG picture. `web/src/painter.js` draws the same on a canvas.

use std::collections::{BTreeMap, BTreeSet};

use super::frame::CELL;
use super::look::{Look, TileForm};
use super::{Layers, Scene};
use crate::ir::ColourId;
use crate::solve::escaped;

/// In the units of a frame: the rim round the cells, the gap between boards, and the height of a line of text.
const RIM: i64 = 12;
const GAP: usize = 70;
const LINE: usize = 80;
/// A row of boards wraps at this width.
const WIDEST: usize = 4200;
const UNITS_A_PIXEL: f64 = 3.5;

pub(super) struct Panel<'a> {
    pub layers: &'a Layers,
    /// The cells of each.
    pub zones: Vec<Vec<usize>>,
    pub caption: String,
}

/// The boards, each over its caption, under a heading.
pub(super) fn strip(scene: &Scene, heading: &str, boards: &[Panel]) -> String {
    let side = |edges: &[usize]| edges.last().unwrap_or(&0) + 2 * RIM as usize;
    let (width, height) = (side(&scene.frame.xs), side(&scene.frame.ys));
    let text_width = |text: &str| 27 * text.chars().count();
    let step = boards.iter().map(|board| text_width(&board.caption)).fold(width, usize::max) + GAP;
    let rows = boards.len().div_ceil((WIDEST / step).max(1)).max(1);
    let each_row = boards.len().div_ceil(rows).max(1);
    let whole_width = GAP + (each_row * step).max(text_width(heading) * 5 / 4 + GAP);
    let whole_height = GAP + LINE + rows * (height + LINE + GAP / 2);
    let pixels = |units: usize| (units as f64 / UNITS_A_PIXEL).round();

    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {whole_width} {whole_height}" font-family="Inter, system-ui, sans-serif">"#,
            pixels(whole_width),
            pixels(whole_height)
        ),
        format!("<title>{}</title>", escaped(heading)),
        format!(r##"<rect width="{whole_width}" height="{whole_height}" rx="30" fill="#fff"/>"##),
        format!(
            r##"<text x="{GAP}" y="{}" font-size="54" font-weight="600" fill="#1b2030">{}</text>"##,
            GAP + LINE / 2,
            escaped(heading)
        ),
        format!(r#"<defs><g id="ground">{}</g>"#, ground(scene)),
    ];
    let used: BTreeSet<ColourId> = boards.iter().flat_map(|board| board.layers.iter().flatten()).copied().collect();
    for colour in used.into_iter().filter(|&colour| colour != ColourId::EMPTY) {
        let look = &scene.looks[colour.index()];
        let paths: String =
            look.shapes.iter().map(|shape| format!(r#"<path d="{}" fill="{}"/>"#, shape.path, shape.fill)).collect();
        lines.push(format!(r#"<g id="tile{}">{paths}{}</g>"#, colour.0, label(look)));
    }
    lines.push("</defs>".into());
    for (index, Panel { layers, zones, caption }) in boards.iter().enumerate() {
        let (x, y) = (GAP + index % each_row * step, GAP + LINE + index / each_row * (height + LINE + GAP / 2));
        lines.push(format!(
            r##"<g transform="translate({} {})"><use href="#ground"/>{}<text y="{}" font-size="44" fill="#566077">{}</text></g>"##,
            x + RIM as usize,
            y + RIM as usize,
            tiles(scene, layers) + &zones.iter().map(|cells| outline(scene, cells)).collect::<String>(),
            height + LINE / 2,
            escaped(caption)
        ));
    }
    lines.join("\n") + "\n</svg>\n"
}

fn corner(scene: &Scene, cell: usize) -> (usize, usize) {
    let columns = scene.frame.xs.len() - 1;
    (scene.frame.xs[cell % columns], scene.frame.ys[cell / columns])
}

fn ground(scene: &Scene) -> String {
    let cells: BTreeSet<usize> = (0..scene.frame.ground.len()).filter(|&cell| scene.frame.ground[cell]).collect();
    let squares = squares(scene, &cells, 5, 16);
    format!(r##"<path d="{}" fill="#e3e7f0"/><path d="{squares}" fill="#f2f4f9"/>"##, joined(scene, &cells, -RIM, 26))
}

/// A rounded square in each of the cells that is of full size.
fn squares(scene: &Scene, cells: &BTreeSet<usize>, inset: i64, radius: i64) -> String {
    let is_whole =
        |&(x, y): &(usize, usize)| scene.frame.xs.contains(&(x + CELL)) && scene.frame.ys.contains(&(y + CELL));
    let corners = cells.iter().map(|&cell| corner(scene, cell)).filter(is_whole);
    corners.map(|(x, y)| rounded((x, y), (x + CELL, y + CELL), inset, radius)).collect()
}

fn tiles(scene: &Scene, layers: &Layers) -> String {
    let mut parts = Vec::new();
    let place = |colour: ColourId, (x, y)| format!(r##"<use href="#tile{}" x="{x}" y="{y}"/>"##, colour.0);
    for layer in layers.iter().rev() {
        let mut by_colour = BTreeMap::<ColourId, BTreeSet<usize>>::new();
        for (cell, &colour) in layer.iter().enumerate().filter(|&(_, &colour)| colour != ColourId::EMPTY) {
            by_colour.entry(colour).or_default().insert(cell);
        }
        for (colour, cells) in by_colour {
            let look = &scene.looks[colour.index()];
            let mut corners: Vec<_> = cells.iter().map(|&cell| corner(scene, cell)).collect();
            if let TileForm::Wall | TileForm::Piece = look.form {
                let path = if look.form == TileForm::Wall {
                    joined(scene, &cells, 0, 12)
                } else {
                    joined(scene, &cells, 7, 20)
                };
                let coat = |down, fill| format!(r#"<path transform="translate(0 {down})" d="{path}" fill="{fill}"/>"#);
                parts.extend([coat(3, look.shade), coat(-3, look.fill)]);
            }
            if look.form == TileForm::Wall {
                let (blocks, fill) = (squares(scene, &cells, 9, 12), look.shade);
                parts.push(format!(r#"<path transform="translate(0 -3)" d="{blocks}" fill="{fill}" opacity=".22"/>"#));
            }
            if look.form == TileForm::Piece {
                let (first, last) = (corners[0], corners[corners.len() - 1]);
                let is_rectangle = last.0 >= first.0
                    && ((last.0 - first.0) / CELL + 1) * ((last.1 - first.1) / CELL + 1) == cells.len();
                corners = vec![if is_rectangle { (first.0.midpoint(last.0), first.1.midpoint(last.1)) } else { first }];
            }
            if !look.label.is_empty() || !look.shapes.is_empty() {
                parts.extend(corners.into_iter().map(|corner| place(colour, corner)));
            }
        }
    }
    // A covered floor tile still shows, as a ring round whatever stands on it.
    for (cell, colour) in layers[1..].iter().flat_map(|layer| layer.iter().enumerate()) {
        if *colour != ColourId::EMPTY && layers[0][cell] != ColourId::EMPTY {
            let ((x, y), fill) = (corner(scene, cell), scene.looks[colour.index()].fill);
            let ring = rounded((x, y), (x + CELL, y + CELL), 5, 18);
            parts.push(format!(r#"<path d="{ring}" fill="none" stroke="{fill}" stroke-width="8"/>"#));
        }
    }
    parts.concat()
}

/// A dashed line round some cells.
fn outline(scene: &Scene, cells: &[usize]) -> String {
    let (xs, ys) = (&scene.frame.xs, &scene.frame.ys);
    let (columns, cells): (_, BTreeSet<_>) = (xs.len() - 1, cells.iter().map(|&cell| cell as i64).collect());
    let sides = cells.iter().flat_map(|&cell| {
        let (row, column) = (cell as usize / columns, cell as usize % columns);
        let (left, top, right, bottom) = (xs[column], ys[row], xs[column + 1], ys[row + 1]);
        let has = |step: i64| cells.contains(&(cell + step));
        [
            (has(-(columns as i64)), format!("M{left} {top}H{right}")),
            (has(columns as i64), format!("M{left} {bottom}H{right}")),
            (column > 0 && has(-1), format!("M{left} {top}V{bottom}")),
            (column + 1 < columns && has(1), format!("M{right} {top}V{bottom}")),
        ]
    });
    let path: String = sides.filter(|(is_inner, _)| !is_inner).map(|(_, side)| side).collect();
    format!(r##"<path d="{path}" stroke="#0a7548" stroke-width="6" stroke-linecap="round" stroke-dasharray="9 11"/>"##)
}

fn label(look: &Look) -> String {
    let Some(size) = 104_usize.checked_div(look.label.chars().count()).map(|size| size.min(44)) else {
        return String::new();
    };
    let (y, ink, text) = (47 + size * 36 / 100, look.ink, escaped(&look.label));
    format!(
        r#"<text x="50" y="{y}" font-size="{size}" font-weight="700" text-anchor="middle" fill="{ink}">{text}</text>"#
    )
}

/// The outline of some cells, with neighbours joined: rounded boxes over each cell, pair and square of them.
fn joined(scene: &Scene, cells: &BTreeSet<usize>, inset: i64, radius: i64) -> String {
    let (xs, ys) = (&scene.frame.xs, &scene.frame.ys);
    let columns = xs.len() - 1;
    let boxes = cells.iter().flat_map(|&cell| {
        let right = Some(cell + 1).filter(|right| right % columns > 0 && cells.contains(right));
        let below = Some(cell + columns).filter(|below| cells.contains(below));
        let across = right.and(below).map(|below| below + 1).filter(|across| cells.contains(across));
        let lasts =
            if across.is_some() || right.or(below).is_none() { [across.or(Some(cell)), None] } else { [right, below] };
        let end = |last: usize| (xs[last % columns + 1], ys[last / columns + 1]);
        lasts.into_iter().flatten().map(move |last| rounded(corner(scene, cell), end(last), inset, radius))
    });
    boxes.collect()
}

fn rounded((left, top): (usize, usize), (right, bottom): (usize, usize), inset: i64, radius: i64) -> String {
    let (width, height) = ((right - left) as i64 - 2 * inset, (bottom - top) as i64 - 2 * inset);
    let r = radius.min(width / 2).min(height / 2);
    let (x, y, across, down) = (left as i64 + inset + r, top as i64 + inset, width - 2 * r, height - 2 * r);
    format!("M{x} {y}h{across}q{r} 0 {r} {r}v{down}q0 {r}-{r} {r}h-{across}q-{r} 0-{r}-{r}v-{down}q0-{r} {r}-{r}z")
}
