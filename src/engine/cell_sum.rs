//! Sums over cells in which each term depends only on the cell and its colour, such as a Manhattan distance.

use super::analysis::{Analysis, applies};
use super::palette::Palette;
use crate::bits::Geometry;
use crate::ir::{Aggregate, Builtin, ColourId, ExprKind, Fold, Generator, LayerId, LocalId, MAX_INT, Part};
use crate::reference::{Allowance, Game, Value};

/// More terms than this take longer to work out than most searches last.
const MOST_TERMS: usize = 1 << 14;

#[derive(Debug)]
pub(super) struct CellSum {
    /// The item of the sum, which identifies it.
    pub item: LocalId,
    pub layer: LayerId,
    /// Indexed by a cell's bit, shifted left by the number of planes, plus its code.
    pub terms: Vec<i64>,
    pub least: i64,
    pub most: i64,
}

impl CellSum {
    /// The layer whose colours the terms depend on, if `sum` has the right form.
    pub fn layer_of(analysis: Analysis<'_>, sum: &Aggregate) -> Option<LayerId> {
        let script = analysis.script;
        let Generator::Cells(cells) = &sum.generator else { return None };
        let layer = match cells.kind {
            ExprKind::Tile(tile) => script.tiles[tile.index()].layer,
            ExprKind::Builtin(Builtin::Board, _) => LayerId::MAIN,
            _ => return None,
        };
        let parts = || sum.filter.iter().chain([&sum.body]).map(Part::Expr);
        let is_local = |part| {
            analysis.reads_only(part, Builtin::At(layer), sum.item)
                && analysis.free_locals(part).iter().all(|&local| local == sum.item)
        };
        let reads_colour = |part: Part<'_>| part.any(script, |part| applies(part, Builtin::At(layer), sum.item));
        (sum.fold == Fold::Sum && parts().all(is_local) && parts().any(reads_colour)).then_some(layer)
    }

    /// Works out every term, unless there are too many or one is an error.
    pub fn new(
        game: &Game,
        geometry: &Geometry,
        palette: &Palette,
        layer: LayerId,
        sum: &Aggregate,
        allowance: &mut Allowance,
    ) -> Option<Self> {
        if geometry.cells() * (palette.moving + 1) > MOST_TERMS {
            return None;
        }
        let is_summed = |colour: ColourId| match &sum.generator {
            Generator::Cells(cells) if let ExprKind::Tile(tile) = cells.kind => {
                game.script.tiles[tile.index()].colours.contains(&colour)
            }
            _ => true,
        };
        let mut cell_sum = Self {
            item: sum.item,
            layer,
            terms: vec![0; (geometry.nowhere() + 1) << palette.planes],
            least: 0,
            most: 0,
        };
        let mut state = game.start.clone();
        for cell in game.board.iter_ones() {
            let codes = if palette.still[cell] == ColourId::EMPTY { palette.moving + 1 } else { 1 };
            let terms = &mut cell_sum.terms[geometry.bit(cell) << palette.planes..][..codes];
            for (code, term) in
                terms.iter_mut().enumerate().filter(|&(code, _)| is_summed(palette.colour_at(cell, code)))
            {
                state.layers[layer.index()][cell] = palette.colour_at(cell, code);
                let mut evaluate =
                    |expr| game.evaluate_ahead(expr, &state, &[(sum.item, Value::Cell(Some(cell)))], allowance);
                if sum.filter.as_ref().map_or(Some(Value::Bool(true)), &mut evaluate)? == Value::Bool(true) {
                    let Value::Int(value) = evaluate(&sum.body)? else { return None };
                    *term = value;
                }
            }
            cell_sum.least += terms.iter().min()?;
            cell_sum.most += terms.iter().max()?;
        }
        (cell_sum.least >= -MAX_INT && cell_sum.most <= MAX_INT).then_some(cell_sum)
    }
}
