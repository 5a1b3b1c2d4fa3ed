//! Sums with a term for each cell that depends only on that cell and its colour, such as a Manhattan distance.
//! An `any` or an `all` of that kind is the count of the cells that would decide it.

use super::analysis::Analysis;
use super::layout::Layout;
use super::locality::Locality;
use super::tile_sum::TileSum;
use crate::ir::{Aggregate, Builtin, ColourId, Expr, ExprKind, Fold, Generator, Hints, LayerId, MAX_INT, Part};
use crate::reference::{Allowance, Cell, Game, State, Value};

/// More terms than this take longer to work out than most searches last.
pub(super) const MOST_TERMS: usize = 1 << 14;

/// Sums that share a number must leave it room to be worked on.
const MOST_BITS: u32 = 56;

/// One sum, or several side by side in the bits of one number, so that one look-up updates them all.
#[derive(Debug)]
pub(super) struct CellSum {
    pub parts: Vec<SumPart>,
    pub layer: LayerId,
    /// Indexed by a cell's bit, shifted left by the number of planes, plus its code.
    pub terms: Vec<i64>,
    pub least: i64,
    pub most: i64,
}

#[derive(Clone, Copy)]
pub(super) struct SumPart {
    /// That of the fold in the script.
    address: usize,
    /// Where it lies, less its least value, in the whole less the least of that.
    pub shift: u32,
    pub least: i64,
    pub most: i64,
}

/// Without the address, since checkpoints compare this text between runs.
impl std::fmt::Debug for SumPart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (self.shift, self.least, self.most).fmt(formatter)
    }
}

/// The cells that have terms, and a variable's cell that is left out of them. Its term is taken off afterwards.
pub(super) fn split_exception(set: &Expr) -> (&Expr, Option<&Expr>) {
    if let Some((Builtin::Difference, [all, one])) = set.applied()
        && let Some((Builtin::Single, [cell @ Expr { kind: ExprKind::Variable(_), .. }])) = one.applied()
    {
        return (all, Some(cell));
    }
    (set, None)
}

/// What an item adds in this state.
pub(super) fn term(game: &Game, sum: &Aggregate, state: &State, item: Value, allowance: &mut Allowance) -> Option<i64> {
    let bindings = [(sum.item, item)];
    let mut evaluate = |expr| game.evaluate_ahead(expr, state, &bindings, allowance);
    if let Some(filter) = &sum.filter
        && !evaluate(filter)?.truth()
    {
        return Some(0);
    }
    Some(match evaluate(&sum.body)? {
        Value::Int(term) => term,
        truth => (truth == Value::Bool(sum.fold == Fold::Any)).into(),
    })
}

impl CellSum {
    pub fn part(&self, sum: &Aggregate) -> Option<&SumPart> {
        self.parts.iter().find(|part| part.address == std::ptr::from_ref(sum).addr())
    }

    /// Those that judge each state: in its goal, its loss, its bounds and its prunes.
    pub fn worth_keeping(game: &Game, layout: &Layout, analysis: Analysis<'_>, hints: Hints) -> Vec<Self> {
        let (script, mut allowance) = (analysis.script, Allowance::default());
        let (mut folds, mut kept) = (Vec::<&Aggregate>::new(), Vec::<Self>::new());
        let claims = hints.iter().filter(|(_, hint)| hint.kind().cuts_no_optimum()).filter_map(|(_, hint)| hint.expr());
        for verdict in script.loss.iter().chain(&script.goal).chain(claims) {
            Part::Expr(verdict).walk(script, &mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::Aggregate(fold), .. }) = part {
                    folds.push(fold);
                }
                true
            });
        }
        folds.sort_by_key(|fold| fold.fold != Fold::Sum);
        for fold in folds {
            let Some(layer) = Self::layer_of(analysis, fold) else { continue };
            // A loop that stops early beats going through the cells that a move has changed, unless that is done anyway.
            let pays = fold.fold == Fold::Sum
                || !analysis.usage.layers[layer.index()].rewritten
                || kept.iter().any(|sum| sum.layer == layer);
            if pays
                && kept.iter().all(|sum| sum.part(fold).is_none())
                && let Some(sum) = Self::new(game, layout, analysis, fold, &mut allowance)
                && !kept.iter_mut().any(|earlier| earlier.take_in(&sum))
            {
                kept.push(sum);
            }
        }
        kept
    }

    /// Puts a single sum above its own, if that is of the same layer and fits. One with the same terms takes no room.
    fn take_in(&mut self, other: &Self) -> bool {
        let is_same = (self.least, &self.terms) == (other.least, &other.terms);
        let shift = if is_same { 0 } else { self.bits() };
        if self.layer != other.layer
            || shift + other.bits() > MOST_BITS
            || other.magnitude() >> (MOST_BITS - shift) != 0
        {
            return false;
        }
        self.parts.push(SumPart { shift, ..other.parts[0] });
        if !is_same {
            self.terms.iter_mut().zip(&other.terms).for_each(|(term, other)| *term += other << shift);
            (self.least, self.most) = (self.least + (other.least << shift), self.most + (other.most << shift));
        }
        true
    }

    fn bits(&self) -> u32 {
        i64::BITS - (self.most - self.least).leading_zeros()
    }

    fn magnitude(&self) -> i64 {
        self.terms.iter().chain([&self.least, &self.most]).map(|term| term.abs()).max().unwrap_or(0)
    }

    /// The layer whose colours the terms depend on, if `sum` may have such terms.
    pub fn layer_of<'a>(analysis: Analysis<'a>, sum: &'a Aggregate) -> Option<LayerId> {
        matches!(sum.fold, Fold::Sum | Fold::Any | Fold::All).then_some(())?;
        let Generator::Cells(set) = &sum.generator else { return TileSum::of(analysis, sum)?.layer };
        let mut locality = Locality::new(analysis);
        let mut parts = sum.filter.iter().chain([&sum.body]).map(Part::Expr);
        let has_cells = analysis.free_locals(Part::Expr(set)).is_empty() && locality.is_by_cell(split_exception(set).0);
        let is_local = |part| {
            analysis.free_locals(part).iter().all(|&local| local == sum.item) && locality.is_local(part, &[sum.item])
        };
        (has_cells && parts.all(is_local) && locality.reads_cell).then_some(locality.layer)?
    }

    /// Works out every term, unless there are too many or one is an error.
    pub fn new<'a>(
        game: &Game,
        layout: &Layout,
        analysis: Analysis<'a>,
        sum: &'a Aggregate,
        allowance: &mut Allowance,
    ) -> Option<Self> {
        let layer = Self::layer_of(analysis, sum)?;
        let (geometry, palette) = (&layout.geometry, layout.palette(layer));
        (geometry.cells() * (palette.moving + 1) <= MOST_TERMS).then_some(())?;
        let mut terms = vec![0; (geometry.nowhere() + 1) << palette.planes];
        let is_open = |cell: Cell| palette.still[cell] == ColourId::EMPTY;
        if let Generator::Cells(set) = &sum.generator {
            let mut state = game.start.clone();
            for (code, &colour) in palette.colours[..=palette.moving].iter().enumerate() {
                let fill = |cell: Cell| if is_open(cell) && game.board[cell] { colour } else { palette.still[cell] };
                state.layers[layer.index()] = (0..geometry.cells()).map(fill).collect();
                let summed = game.evaluate_ahead(split_exception(set).0, &state, &[], allowance)?;
                state.layers[layer.index()].clone_from(&palette.still);
                for cell in summed.set().iter_ones().filter(|&cell| code == 0 || is_open(cell)) {
                    state.layers[layer.index()][cell] = palette.colour_at(cell, code);
                    terms[geometry.bit(cell) << palette.planes | code] =
                        term(game, sum, &state, Value::Cell(Some(cell)), allowance)?;
                    state.layers[layer.index()][cell] = palette.still[cell];
                }
            }
        } else {
            TileSum::of(analysis, sum)?.fill(&mut terms, game, layout, allowance)?;
        }
        let (mut least, mut most) = (0, 0);
        for cell in game.board.iter_ones() {
            let codes = if is_open(cell) { palette.moving + 1 } else { 1 };
            let terms = &terms[geometry.bit(cell) << palette.planes..][..codes];
            (least, most) = (least + terms.iter().min()?, most + terms.iter().max()?);
        }
        let parts = vec![SumPart { address: std::ptr::from_ref(sum).addr(), shift: 0, least, most }];
        (least >= -MAX_INT && most <= MAX_INT).then_some(Self { parts, layer, terms, least, most })
    }
}
