//! Sums with a term for each cell that depends only on that cell and its colour, such as a Manhattan distance.

use super::analysis::Analysis;
use super::palette::Palette;
use crate::bits::Geometry;
use crate::ir::{
    Aggregate, Builtin, ColourId, Expr, ExprKind, Fold, Generator, LayerId, LocalId, MAX_INT, Part, Statement,
    StatementKind,
};
use crate::reference::{Allowance, Cell, Game, Value};

/// More terms than this take longer to work out than most searches last.
const MOST_TERMS: usize = 1 << 14;

#[derive(Debug)]
pub(super) struct CellSum {
    /// The addresses of the sums in the script that have these terms.
    pub written: Vec<usize>,
    /// The item of one of them.
    pub item: LocalId,
    pub layer: LayerId,
    /// Indexed by a cell's bit, shifted left by the number of planes, plus its code.
    pub terms: Vec<i64>,
    pub least: i64,
    pub most: i64,
}

/// Finds whether code reads the state at only one cell of one layer.
struct Locality<'a> {
    analysis: Analysis<'a>,
    layer: Option<LayerId>,
    /// It asks what the cell holds.
    reads_cell: bool,
}

impl<'a> Locality<'a> {
    fn reads_layer(&mut self, layer: LayerId) -> bool {
        *self.layer.get_or_insert(layer) == layer
    }

    /// Whether it depends only on what a cell holds, and on where it is, that the cell is in the set.
    fn is_by_cell(&mut self, set: &'a Expr) -> bool {
        let Analysis { script, .. } = self.analysis;
        match &set.kind {
            _ if !self.analysis.reads_state(Part::Expr(set)) => true,
            ExprKind::Tile(tile) => self.reads_layer(script.tiles[tile.index()].layer),
            ExprKind::Builtin(Builtin::Holding(layer), colour) => {
                !self.analysis.reads_state(Part::Expr(&colour[0])) && self.reads_layer(*layer)
            }
            ExprKind::Builtin(Builtin::Union | Builtin::Intersection | Builtin::Difference, sides) => {
                sides.iter().all(|side| self.is_by_cell(side))
            }
            ExprKind::Call(function, arguments) if arguments.is_empty() => {
                matches!(&script.functions[function.index()].body[..],
                    [Statement { kind: StatementKind::Return(Some(set)), .. }] if self.is_by_cell(set))
            }
            _ => false,
        }
    }

    /// `names` are the locals that stand for the sum's item, which is a cell or a colour.
    fn is_local(&mut self, part: Part<'a>, names: &[LocalId]) -> bool {
        let script = self.analysis.script;
        let is_item = |expr: &Expr| names.iter().any(|&name| expr.is_local(name));
        let Part::Expr(expr) = part else { return self.are_children_local(part, names) };
        let (is_local, reads_cell) = match (&expr.kind, expr.applied()) {
            _ if !self.analysis.reads_state(part) => (true, false),
            (_, Some((Builtin::At(layer) | Builtin::Holding(layer), [item]))) if is_item(item) => {
                (self.reads_layer(layer), true)
            }
            (_, Some((Builtin::Contains, [set, cell]))) if is_item(cell) => (self.is_by_cell(set), true),
            (ExprKind::Call(function, arguments), _) => {
                let function = &script.functions[function.index()];
                let passed = function.parameters.iter().zip(arguments).filter(|(_, argument)| is_item(argument));
                let passed: Vec<_> = passed.map(|(&parameter, _)| parameter).collect();
                let are_local = arguments.iter().all(|argument| self.is_local(Part::Expr(argument), names));
                (are_local && self.is_local(Part::Block(&function.body), &passed), false)
            }
            _ => (self.are_children_local(part, names), false),
        };
        self.reads_cell |= reads_cell;
        is_local
    }

    fn are_children_local(&mut self, part: Part<'a>, names: &[LocalId]) -> bool {
        !self.analysis.is_state(part)
            && part.children(self.analysis.script).into_iter().all(|child| self.is_local(child, names))
    }
}

impl CellSum {
    pub fn is_written_as(&self, sum: &Aggregate) -> bool {
        self.written.contains(&std::ptr::from_ref(sum).addr())
    }

    /// The layer whose colours the terms depend on, if `sum` has such terms. A sum over colours has them only where
    /// no colour is in two cells.
    pub fn layer_of<'a>(analysis: Analysis<'a>, sum: &'a Aggregate) -> Option<LayerId> {
        let mut locality = Locality { analysis, layer: None, reads_cell: false };
        let mut parts = sum.filter.iter().chain([&sum.body]).map(Part::Expr);
        let has_cells = sum.fold == Fold::Sum
            && match &sum.generator {
                Generator::Cells(set) => analysis.free_locals(Part::Expr(set)).is_empty() && locality.is_by_cell(set),
                Generator::Colours(tile) => locality.reads_layer(analysis.script.tiles[tile.index()].layer),
                _ => false,
            };
        let is_local = |part| {
            analysis.free_locals(part).iter().all(|&local| local == sum.item) && locality.is_local(part, &[sum.item])
        };
        (has_cells && parts.all(is_local) && locality.reads_cell).then_some(locality.layer)?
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
        let is_over_colours = matches!(sum.generator, Generator::Colours(_));
        if geometry.cells() * (palette.moving + 1) > MOST_TERMS || is_over_colours && !palette.is_one_of_each {
            return None;
        }
        let mut terms = vec![0; (geometry.nowhere() + 1) << palette.planes];
        let is_open = |cell: Cell| palette.still[cell] == ColourId::EMPTY;
        let mut state = game.start.clone();
        for (code, &colour) in palette.colours[..=palette.moving].iter().enumerate() {
            let mut evaluate = |expr, state: &_, item| game.evaluate_ahead(expr, state, &[(sum.item, item)], allowance);
            let fill = |cell: Cell| if is_open(cell) && game.board[cell] { colour } else { palette.still[cell] };
            state.layers[layer.index()] = (0..geometry.cells()).map(fill).collect();
            let summed = match &sum.generator {
                Generator::Cells(set) => match evaluate(set, &state, Value::Cell(None))? {
                    Value::Set(summed) => summed,
                    _ => return None,
                },
                Generator::Colours(tile) => {
                    let colours = &game.script.tiles[tile.index()].colours;
                    let has_still = palette.still.iter().any(|still| colours.contains(still));
                    (!has_still).then_some(())?;
                    game.board.iter().map(|is_cell| *is_cell && colours.contains(&colour)).collect()
                }
                _ => return None,
            };
            state.layers[layer.index()].clone_from(&palette.still);
            for cell in summed.iter_ones().filter(|&cell| code == 0 || is_open(cell)) {
                state.layers[layer.index()][cell] = palette.colour_at(cell, code);
                let item = if is_over_colours { Value::Colour(colour) } else { Value::Cell(Some(cell)) };
                let passes = sum.filter.as_ref().map(|filter| evaluate(filter, &state, item.clone()));
                if passes.unwrap_or(Some(Value::Bool(true)))? == Value::Bool(true) {
                    let Value::Int(term) = evaluate(&sum.body, &state, item)? else { return None };
                    terms[geometry.bit(cell) << palette.planes | code] = term;
                }
                state.layers[layer.index()][cell] = palette.still[cell];
            }
        }
        let (mut least, mut most) = (0, 0);
        for cell in game.board.iter_ones() {
            let codes = if is_open(cell) { palette.moving + 1 } else { 1 };
            let terms = &terms[geometry.bit(cell) << palette.planes..][..codes];
            (least, most) = (least + terms.iter().min()?, most + terms.iter().max()?);
        }
        let written = vec![std::ptr::from_ref(sum).addr()];
        (least >= -MAX_INT && most <= MAX_INT).then_some(Self { written, item: sum.item, layer, terms, least, most })
    }
}
