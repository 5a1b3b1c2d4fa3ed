//! Changes to a level that a hint may not survive, though the given levels never show them.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;

use super::specimen::Specimen;
use crate::ir::{ColourId, Script};
use crate::level::{GlyphId, Level, Picture, Setting, SettingValue};
use crate::reference::Value;

pub(super) const MADE: &str = "a level made for the audit";
const BLANK: GlyphId = GlyphId(0);
/// The most parameters that are changed, and the most glyphs that are brought in.
const MOST_CHANGES: usize = 8;

fn colours(script: &Script, glyph: GlyphId) -> &[ColourId] {
    &script.legend[usize::from(glyph.0)]
}

fn glyph_of(script: &Script, colour: ColourId) -> Option<GlyphId> {
    script.legend.iter().position(|colours| *colours == [colour]).map(|place| GlyphId(place as u16))
}

fn is_blank(script: &Script, cell: Option<GlyphId>) -> bool {
    cell.is_some_and(|glyph| colours(script, glyph).is_empty())
}

pub(super) fn has_empty_cell(script: &Script, level: &Level) -> bool {
    level.picture.cells.iter().any(|&cell| is_blank(script, cell))
}

fn redrawn(level: &Level, picture: Picture) -> Level {
    Level { picture, title: None, ..level.clone() }
}

/// Each level with one parameter a step away from its value, and what is left of the options' settings.
pub(super) fn with_other_parameters(bases: &[&Specimen]) -> Vec<(Level, Vec<(String, String)>)> {
    let mut varied = Vec::new();
    for base in bases {
        let constants = base.game.script.constants.iter().zip(&base.game.constants);
        let others = constants.filter(|(constant, _)| constant.settable).filter_map(|(constant, value)| match value {
            Value::Bool(truth) => Some((&constant.name, vec![(!truth).to_string()])),
            Value::Int(number) => Some((&constant.name, vec![(number - 1).to_string(), (number + 1).to_string()])),
            _ => None,
        });
        for (name, values) in others.take(MOST_CHANGES) {
            for value in values {
                let mut level = Level { title: Some(format!("{MADE}, with {name} = {value}")), ..base.level.clone() };
                level.settings.retain(|setting| setting.name != *name);
                level.settings.push(Setting { name: name.clone(), value: SettingValue::Text(value), line: level.line });
                varied.push((level, base.set.iter().filter(|(other, _)| other != name).cloned().collect()));
            }
        }
    }
    varied
}

/// The colours that no given level has: each of a fixed tile, which may all act differently, and one of any other tile.
pub(super) fn unseen_colours<'a>(script: &Script, given: impl IntoIterator<Item = &'a Level>) -> Vec<ColourId> {
    let glyphs: HashSet<GlyphId> =
        given.into_iter().flat_map(|level| level.picture.cells.iter().flatten()).copied().collect();
    let seen: HashSet<ColourId> = glyphs.into_iter().flat_map(|glyph| colours(script, glyph)).copied().collect();
    let is_unseen = |id: &ColourId| {
        let colour = &script.colours[id.index()];
        let fellows = colour.tile.map_or(&[][..], |tile| &script.tiles[tile.index()].colours);
        match colour.fixed {
            true => !seen.contains(id),
            false => fellows.first() == Some(id) && !fellows.iter().any(|fellow| seen.contains(fellow)),
        }
    };
    (1..script.colours.len() as u16).map(ColourId).filter(is_unseen).collect()
}

/// Each level with one or two cells of something that the given levels lack, which may be an empty cell.
pub(super) fn with_unseen_tiles(script: &Script, given: &[Level], bases: &[Level], random: &mut Rng) -> Vec<Level> {
    let is_full = !given.iter().any(|level| has_empty_cell(script, level));
    let unseen = unseen_colours(script, given).into_iter().filter_map(|colour| glyph_of(script, colour));
    let mut varied = Vec::new();
    for glyph in is_full.then_some(BLANK).into_iter().chain(unseen).take(MOST_CHANGES) {
        for (base, count) in bases.iter().flat_map(|base| [(base, 1), (base, 2)]) {
            let mut picture = base.picture.clone();
            let has_room = glyph != BLANK && has_empty_cell(script, base);
            let is_free =
                |cell: &&mut Option<GlyphId>| if has_room { is_blank(script, **cell) } else { cell.is_some() };
            let cells = random.choose_multiple(picture.cells.iter_mut().filter(is_free), count);
            cells.into_iter().for_each(|cell| *cell = Some(glyph));
            varied.push(redrawn(base, picture));
        }
    }
    varied
}

/// A level of many different pieces with only the first and a few others. It has few states, and room to move.
pub(super) fn with_fewer_pieces(script: &Script, level: &Level, others: usize, random: &mut Rng) -> Option<Level> {
    let moves = |glyph: &GlyphId| matches!(colours(script, *glyph), [colour] if !script.colours[colour.index()].fixed);
    let pieces = BTreeSet::from_iter(level.picture.cells.iter().flatten().copied().filter(moves).map(|glyph| glyph.0));
    let later = pieces.len().checked_sub(others + 1).filter(|&gone| gone > 0)?;
    let gone = random.choose_multiple(pieces.into_iter().skip(1), later);
    let cells =
        level.picture.cells.iter().map(|cell| cell.map(|glyph| if gone.contains(&glyph.0) { BLANK } else { glyph }));
    Some(redrawn(level, Picture { cells: cells.collect(), ..level.picture }))
}

/// Where like tiles go together, the most go at once on such a level.
pub(super) fn in_one_colour(script: &Script, level: &Level) -> Level {
    let plain = |glyph: GlyphId| match colours(script, glyph) {
        [colour] if !script.colours[colour.index()].fixed => {
            glyph_of(script, script.tiles[script.colours[colour.index()].tile?.index()].colours[0])
        }
        _ => None,
    };
    let cells = level.picture.cells.iter().map(|cell| cell.map(|glyph| plain(glyph).unwrap_or(glyph))).collect();
    redrawn(level, Picture { cells, ..level.picture })
}

/// A symmetry is tested only where the fixed tiles have it, which those of a random level seldom do. So each gets its
/// image, or is taken away if something stands there.
pub(super) fn with_symmetric_ground<'a>(script: &Script, bases: impl Iterator<Item = &'a Level>) -> Vec<Level> {
    type Reflection = fn(&Picture, usize, usize) -> Option<(usize, usize)>;
    let reflections: [Reflection; 3] = [
        |picture, row, column| Some((row, picture.columns - 1 - column)),
        |picture, row, column| Some((picture.rows - 1 - row, column)),
        |picture, row, column| (picture.rows == picture.columns).then_some((column, row)),
    ];
    let is_fixed = |colour: &ColourId| script.colours[colour.index()].fixed;
    let is_ground = |cell: Option<GlyphId>| cell.is_none_or(|glyph| colours(script, glyph).iter().all(is_fixed));
    let mut varied = Vec::new();
    for (base, reflect) in bases.flat_map(|base| reflections.map(|reflect| (base, reflect))) {
        let mut picture = base.picture.clone();
        for cell in 0..picture.cells.len() {
            let Some((row, column)) = reflect(&picture, cell / picture.columns, cell % picture.columns) else { break };
            let image = row * picture.columns + column;
            if is_ground(picture.cells[image]) {
                picture.cells[image] = if is_ground(picture.cells[cell]) { picture.cells[cell] } else { Some(BLANK) };
            }
        }
        varied.push(redrawn(base, picture));
    }
    varied
}
