//! Layers, tiles and glyphs, which may be declared anywhere.

use super::names::{Meaning, duplicate};
use super::{Checker, next_id};
use crate::diagnostic::Span;
use crate::ir::{Colour, ColourId, Layer, LayerId, MAX_INT, Tile, TileId};
use crate::level::{GlyphId, is_one_letter};
use crate::syntax::tree::{DeclarationKind, GlyphRange, TileOrGlyph, Word};
use crate::syntax::{Checked, Mistake};

/// The most colours of a tile.
const MAX_COLOURS: usize = 255;

fn too_many_colours(span: Span) -> Box<Mistake> {
    Mistake::new(span, format!("this makes more than {MAX_COLOURS} colours, which is the limit"))
}

fn as_number(glyph: &str) -> Option<i64> {
    glyph.parse().ok().filter(|&number| number <= MAX_INT && glyph.bytes().all(|byte| byte.is_ascii_digit()))
}

fn expand(ranges: &[GlyphRange]) -> Checked<Vec<Word>> {
    let mut glyphs = Vec::new();
    for GlyphRange { first, last } in ranges {
        let last = last.as_ref().unwrap_or(first);
        let span = first.span.to(last.span);
        let width = if first.text.starts_with('0') { first.text.len() } else { 0 };
        let texts: Vec<String> = match (as_number(&first.text).zip(as_number(&last.text)), first.text.parse::<char>()) {
            // A web page turns the space of `" "` into one that does not break.
            _ if first.text == last.text => vec![first.text.replace('\u{a0}', " ")],
            (Some((from, to)), _) => (from..=to).take(MAX_COLOURS + 1).map(|n| format!("{n:0width$}")).collect(),
            (None, Ok(from)) if last.text.chars().count() == 1 => {
                let to = last.text.chars().next().unwrap_or(from);
                (from..=to).take(MAX_COLOURS + 1).map(String::from).collect()
            }
            _ => return Err(Mistake::new(span, "a range of glyphs runs between two characters or two numbers")),
        };
        if texts.is_empty() {
            return Err(Mistake::new(span, "this range runs backwards"));
        }
        glyphs.extend(texts.into_iter().map(|text| Word { text, span }));
        if glyphs.len() > MAX_COLOURS {
            return Err(too_many_colours(span));
        }
    }
    Ok(glyphs)
}

fn parse_paint(paint: &Word) -> Checked<[u8; 3]> {
    let digits =
        paint.text.strip_prefix('#').filter(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit()));
    let value = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let [_, rgb @ ..] =
        value.ok_or_else(|| Mistake::new(paint.span, "expected a paint such as \"#ff8800\""))?.to_be_bytes();
    Ok(rgb)
}

impl<'a> Checker<'a> {
    pub(super) fn declare_board(&mut self) {
        self.forbid_repeats();
        self.pass(|this, kind| match kind {
            DeclarationKind::Layer(name) => this.layer(name),
            DeclarationKind::Empty { name, glyphs } => {
                name.iter().try_for_each(|name| this.declare_global(name, Meaning::Empty))?;
                expand(glyphs)?.iter().try_for_each(|glyph| this.add_glyph(glyph, Some(Vec::new())))
            }
            _ => Ok(()),
        });
        if self.glyphs.is_empty() && !self.damage.glyphs {
            self.attempt(|this| this.add_glyph(&Word { text: ".".into(), span: Span::default() }, Some(Vec::new())));
        }
        if let Some(glyph) = self.script.format.glyphs.first() {
            self.script.colours[ColourId::EMPTY.index()].glyph = glyph.clone();
        }

        let mut unions = Vec::new();
        self.pass(|this, kind| match kind {
            DeclarationKind::Tile { name, fixed, glyphs, layer } => this.tile(name, *fixed, glyphs, layer.as_ref()),
            DeclarationKind::TileUnion { name, parts } => {
                this.add_tile(name, LayerId::MAIN).map(|id| unions.push((id, name, parts.iter().collect())))
            }
            _ => Ok(()),
        });
        self.unions(unions);

        self.pass(|this, kind| match kind {
            DeclarationKind::Glyph { glyph, parts } => this.glyph(glyph, parts),
            DeclarationKind::Outside(glyphs) => {
                expand(glyphs)?.iter().try_for_each(|glyph| this.add_glyph(glyph, None))
            }
            _ => Ok(()),
        });
        self.pass(|this, kind| {
            if let DeclarationKind::Paint { target, paint } = kind {
                let (colours, paint) = (this.colours_of(target)?, parse_paint(paint)?);
                colours.iter().for_each(|colour| this.script.colours[colour.index()].paint = Some(paint));
            }
            Ok(())
        });
        self.number_colours();
    }

    fn pass(&mut self, mut check: impl FnMut(&mut Self, &'a DeclarationKind) -> Checked<()>) {
        for declaration in self.declarations {
            self.attempt_declaration(declaration, |this| check(this, &declaration.kind));
        }
    }

    fn layer(&mut self, name: &'a Word) -> Checked<()> {
        let id = LayerId(next_id(self.script.layers.len(), "layers", name.span)?);
        if name.text == "main" {
            return Err(Mistake::new(name.span, "every script already has the layer `main`"));
        }
        self.script.layers.push(Layer { name: name.text.clone() });
        self.layers.insert(&name.text, id).map_or(Ok(()), |_| Err(duplicate(name)))
    }

    /// Records a spelling of some tiles, or of the outside.
    fn add_glyph(&mut self, glyph: &Word, tiles: Option<Vec<ColourId>>) -> Checked<()> {
        let Word { text, span } = glyph;
        next_id(self.glyphs.len(), "glyphs", *span)?;
        if text.is_empty() || text != " " && text.chars().any(|c| c.is_whitespace() || c.is_control()) {
            return Err(Mistake::new(*span, "a glyph is one space, or visible characters"));
        }
        let is_long = |glyph: &str| !is_one_letter(glyph);
        if text == " " && self.glyphs.keys().any(|other| is_long(other))
            || is_long(text) && self.glyphs.contains_key(" ")
        {
            return Err(Mistake::new(*span, "a space cannot be a glyph when others have several characters")
                .help("such glyphs are separated by spaces"));
        }
        if self.glyphs.contains_key(text) {
            let declares_empty =
                self.declarations.iter().any(|other| matches!(other.kind, DeclarationKind::Empty { .. }));
            return Err(match text.as_str() {
                "." if !declares_empty => Mistake::new(*span, "`.` already stands for an empty cell")
                    .help("give empty cells another glyph, as in `empty = \"_\"`"),
                _ => Mistake::new(*span, format!("the glyph `{text}` is declared twice")),
            });
        }
        match &tiles {
            Some(tiles) => {
                self.script.format.glyphs.push(text.clone());
                self.script.legend.push(tiles.clone());
            }
            None => self.script.format.outside.push(text.clone()),
        }
        self.glyphs.insert(text.clone(), tiles);
        Ok(())
    }

    fn add_tile(&mut self, name: &'a Word, layer: LayerId) -> Checked<TileId> {
        let id = TileId(next_id(self.script.tiles.len(), "tiles", name.span)?);
        self.declare_global(name, Meaning::Tile(id))?;
        self.script.tiles.push(Tile { name: name.text.clone(), layer, colours: Vec::new(), span: name.span });
        Ok(id)
    }

    fn tile(&mut self, name: &'a Word, fixed: bool, glyphs: &[GlyphRange], layer: Option<&Word>) -> Checked<()> {
        let layer = self.layer_or_main(layer)?;
        let tile = self.add_tile(name, layer)?;
        let glyphs = expand(glyphs)?;
        let numbers: Option<Vec<i64>> = glyphs.iter().map(|glyph| as_number(&glyph.text)).collect();
        for (index, glyph) in glyphs.into_iter().enumerate() {
            let id = ColourId(self.script.colours.len() as u16);
            self.add_glyph(&glyph, Some(vec![id]))?;
            let number = numbers.as_ref().map_or(index as i64 + 1, |numbers| numbers[index]);
            self.script.colours.push(Colour { glyph: glyph.text, layer, tile: Some(tile), fixed, number, paint: None });
            self.script.tiles[tile.index()].colours.push(id);
        }
        Ok(())
    }

    /// Gives each union its colours once its parts have theirs.
    fn unions(&mut self, mut waiting: Vec<(TileId, &'a Word, Vec<&'a Word>)>) {
        while !waiting.is_empty() {
            let count = waiting.len();
            for (id, name, mut parts) in std::mem::take(&mut waiting) {
                let is_unready = |part: &&Word| match self.meaning(&part.text) {
                    Some(Meaning::Tile(tile)) => self.script.tiles[tile.index()].colours.is_empty(),
                    _ => false,
                };
                // An unready part goes first, so that the next round gives up at once while it still is.
                if let Some(unready) = parts.iter().position(is_unready) {
                    parts.rotate_left(unready);
                    waiting.push((id, name, parts));
                } else if self.attempt(|this| this.union(id, &parts)).is_none() {
                    self.globals.insert(&name.text, Meaning::Broken);
                }
            }
            if waiting.len() == count {
                let Word { text, span } = waiting[0].1;
                self.report(*Mistake::new(*span, format!("the parts of `{text}` lead round in a circle")));
                self.globals.extend(waiting.drain(..).map(|(_, name, _)| (name.text.as_str(), Meaning::Broken)));
            }
        }
    }

    fn union(&mut self, id: TileId, parts: &[&Word]) -> Checked<()> {
        let layer = self.script.tiles[self.tile_named(&parts[0].text, parts[0].span)?.index()].layer;
        let mut colours = Vec::new();
        for &&Word { ref text, span } in parts {
            let part = &self.script.tiles[self.tile_named(text, span)?.index()];
            if part.layer != layer {
                return Err(Mistake::new(span, "the parts of a tile must be on one layer"));
            }
            colours.extend(&part.colours);
            colours.sort();
            colours.dedup();
            if colours.len() > MAX_COLOURS {
                return Err(too_many_colours(span));
            }
        }
        let tile = &mut self.script.tiles[id.index()];
        (tile.layer, tile.colours) = (layer, colours);
        Ok(())
    }

    fn colours_of(&self, written: &TileOrGlyph) -> Checked<Vec<ColourId>> {
        match written {
            TileOrGlyph::Glyph(glyph) => Ok(vec![self.colour_of_glyph(&glyph.text, glyph.span)?]),
            TileOrGlyph::Tile(name) if matches!(self.meaning_at(&name.text, name.span), Some(Meaning::Empty)) => {
                Ok(vec![ColourId::EMPTY])
            }
            TileOrGlyph::Tile(name) => {
                Ok(self.script.tiles[self.tile_named(&name.text, name.span)?.index()].colours.clone())
            }
        }
    }

    fn glyph(&mut self, glyph: &Word, parts: &[TileOrGlyph]) -> Checked<()> {
        let mut colours: Vec<ColourId> = Vec::new();
        for part in parts {
            let (TileOrGlyph::Tile(word) | TileOrGlyph::Glyph(word)) = part;
            let layer = |colour: &ColourId| self.script.colours[colour.index()].layer;
            match self.colours_of(part)?[..] {
                [ColourId::EMPTY] => {}
                [colour] if colours.iter().any(|other| layer(other) == layer(&colour)) => {
                    return Err(Mistake::new(word.span, "a cell holds only one tile on each layer")
                        .help("declare a `layer`, and put one of these tiles `on` it"));
                }
                [colour] => colours.push(colour),
                _ => {
                    return Err(Mistake::new(word.span, format!("`{}` has several colours", word.text))
                        .help("name one by its glyph, in quotes"));
                }
            }
        }
        self.add_glyph(glyph, Some(colours))
    }

    fn number_colours(&mut self) {
        // The colours' glyphs follow the empty cell's, in the same order.
        let spellings = self.script.legend.iter().take_while(|tiles| tiles.is_empty()).count() as u16;
        self.script.format.empties = spellings.into();
        if let Some(tile) = self.script.tiles.iter().find(|tile| tile.colours.len() > 1) {
            self.script.format.numbered = tile.colours.iter().map(|colour| GlyphId(spellings + colour.0 - 1)).collect();
        }
    }
}
