//! Simplifications that only move, rename and drop pieces, whatever the state. Their pieces are looked up where they
//! really stand, so that a pattern database costs a few operations a piece, turned or not.

use super::Lowerer;
use super::control::Slot;
use crate::engine::abstraction::{Digits, Ranking};
use crate::engine::analysis::applies;
use crate::engine::program::ValueId;
use crate::ir::{Builtin, ColourId, Expr, ExprKind, Fold, Generator, LayerId, Part, Statement, StatementKind};
use crate::reference::Cell;

struct Relabelling {
    layer: LayerId,
    /// By cell, where what is there goes.
    cells: Vec<Cell>,
    /// By code, what it becomes.
    codes: Vec<usize>,
}

impl<'a> Lowerer<'a> {
    /// The rank of the state that `statements` would make, if they are of that kind and each piece is one of a kind.
    pub(super) fn rank_in_place(&mut self, statements: &'a [Statement], ranking: &Ranking) -> Option<ValueId> {
        let (code, sets, geometry) = (self.code, self.sets, self.layout.geometry);
        let &[(layer, background, _)] = &ranking.backgrounds[..] else { return None };
        let palette = self.layout.palette(layer);
        let mut map =
            Relabelling { layer, cells: (0..geometry.cells()).collect(), codes: (0..=palette.moving).collect() };
        self.relabel(statements, &mut map)?;
        let mut pieces = Vec::new();
        for (digits, weights) in &ranking.digits {
            let (&Digits::Pieces { colour, .. }, [weights]) = (digits, &weights[..]) else { return None };
            let sources: Vec<_> = (0..map.codes.len()).filter(|&source| map.codes[source] == colour).collect();
            let [source] = sources[..] else { return None };
            pieces.push((source, weights));
        }
        (map.codes.iter().filter(|&&new| new != background).count() == pieces.len()).then_some(())?;

        let tiles = self.tiles(layer);
        let held: Vec<_> = pieces.iter().map(|&(source, _)| self.holding(&tiles, code.value(source))).collect();
        let start = &self.game.start.layers[layer.index()];
        let is_single = |&(source, _): &(usize, _)| {
            self.game.board.iter_ones().filter(|&cell| start[cell] == palette.colours[source]).count() == 1
        };
        if self.analysis.usage.layers[layer.index()].rewritten || !pieces.iter().all(is_single) {
            self.require(code.equal(sets.size(sets.union(held.iter().copied())), pieces.len()));
        }
        Some(pieces.iter().zip(held).fold(code.value(0), |rank, ((_, weights), cells)| {
            let weights = self.by_cell(ranking.size as i64, |cell| weights[geometry.bit(map.cells[cell])] as i64);
            code.add(rank, self.look_up(&weights, sets.lowest(cells)))
        }))
    }

    fn fixed_word(&mut self, expr: &'a Expr) -> Option<usize> {
        let word = (!self.analysis.reads_state(Part::Expr(expr))).then(|| self.word(expr))?;
        self.code.constant(word).map(|word| word as usize)
    }

    fn relabel(&mut self, statements: &'a [Statement], map: &mut Relabelling) -> Option<()> {
        let palette = self.layout.palette(map.layer);
        for statement in statements {
            match &statement.kind {
                StatementKind::Let(local, value) if !self.analysis.reads_state(Part::Expr(value)) => {
                    let symbol = self.expr(value);
                    self.env.insert(Slot::Local(*local), symbol);
                }
                StatementKind::If(condition, yes, no) => {
                    let branch = if self.fixed_word(condition)? != 0 { yes } else { no };
                    self.relabel(branch, map)?;
                }
                StatementKind::Transform(transform) => {
                    let images = self.game.images(*transform)?;
                    map.cells.iter_mut().for_each(|cell| *cell = images[*cell]);
                }
                StatementKind::Recolour { tile, item, colour } => {
                    let colours = &self.script.tiles[tile.index()].colours;
                    for held in map.codes.iter_mut().filter(|held| colours.contains(&palette.colours[**held])) {
                        self.set_word(Slot::Local(*item), self.code.value(*held));
                        *held = Some(self.fixed_word(colour)?).filter(|&new| new <= palette.moving).unwrap_or(0);
                    }
                }
                StatementKind::Put { layer, colour: Expr { kind: ExprKind::Colour(ColourId::EMPTY), .. }, cells }
                    if *layer == map.layer =>
                {
                    let kept = self.kept_colours(cells, map.layer)?;
                    map.codes.iter_mut().filter(|held| !kept.contains(held)).for_each(|held| *held = 0);
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// The codes that stay, if `cells` are all those that hold none of some colours, as with `keep`.
    fn kept_colours(&mut self, cells: &'a Expr, layer: LayerId) -> Option<Vec<usize>> {
        let ExprKind::Builtin(Builtin::Difference, sides) = &cells.kind else { return None };
        let [Expr { kind: ExprKind::Builtin(Builtin::Board, _), .. }, kept] = &sides[..] else { return None };
        match &kept.kind {
            ExprKind::Builtin(Builtin::Holding(of), colour) if *of == layer => Some(vec![self.fixed_word(&colour[0])?]),
            ExprKind::Aggregate(union)
                if let (Fold::Union, Generator::Items(_), None) = (union.fold, &union.generator, &union.filter)
                    && applies(Part::Expr(&union.body), Builtin::Holding(layer), union.item)
                    && !self.analysis.reads_state(Part::Generator(&union.generator)) =>
            {
                let colours = self.constant_items(&union.generator)?;
                colours.items.iter().map(|colour| Some(self.code.constant(colour.word())? as usize)).collect()
            }
            _ => None,
        }
    }
}
