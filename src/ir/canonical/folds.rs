//! What is asked of each cell in turn is asked of the whole set at once, wherever set algebra can say it.

use super::Rewriter;
use super::expressions::{conjuncts, number, truth, under};
use crate::diagnostic::Span;
use crate::ir::Builtin::{
    Any, At, Back, Board, Column, ColumnCells, Contains, Difference, Equal, Flood, Holding, Intersection, Not, Nowhere,
    Row, RowCells, Single, Size, Step, Union,
};
use crate::ir::{
    Aggregate, ColourId, DirectionId, Effects, Expr, ExprKind, Fold, Generator, LocalId, Part, Resource, TileId, Type,
    build,
};

pub(super) fn conjunction(conditions: Vec<Expr>) -> Option<Expr> {
    conditions.into_iter().map(Some).fold(None, build::both)
}

/// Whether it lists built-in directions, each with its opposite.
fn go_both_ways(directions: &Expr) -> bool {
    let step = |item: &Expr| match item.kind {
        ExprKind::Direction(id) => DirectionId::BUILT_IN.get(id.index()).map(|&(_, down, right)| (down, right)),
        _ => None,
    };
    let ExprKind::List(items) = &directions.kind else { return false };
    let steps: Option<Vec<_>> = items.iter().map(step).collect();
    steps.is_some_and(|steps| steps.iter().all(|&(down, right)| steps.contains(&(-down, -right))))
}

impl Rewriter {
    pub(super) fn reads(&self, expr: &Expr, local: LocalId) -> bool {
        self.effects(Part::Expr(expr)).reads.contains(&Resource::Local(local))
    }

    pub(super) fn may_fail(&self, expr: &Expr) -> bool {
        self.effects(Part::Expr(expr)).fails
    }

    /// The cells for which a condition on `item` holds.
    pub(super) fn cells_where(&self, item: LocalId, condition: &Expr) -> Option<Expr> {
        self.as_set(item, condition).filter(|set| !self.reads(set, item) && !self.may_fail(set))
    }

    fn as_set(&self, item: LocalId, condition: &Expr) -> Option<Expr> {
        if let ExprKind::If(parts) = &condition.kind {
            let (join, second) = match (truth(&parts[1]), truth(&parts[2])) {
                (_, Some(false)) => (Intersection, &parts[1]),
                (Some(true), _) => (Union, &parts[2]),
                _ => return None,
            };
            return Some(self.apply(join, [&self.as_set(item, &parts[0])?, &self.as_set(item, second)?], Type::Set));
        }
        match condition.applied()? {
            (Not, [inner]) => Some(self.all_but(&self.as_set(item, inner)?)),
            (Contains, [set, cell]) => self.leading_into(item, cell, set.clone()),
            (Equal, [cell, other]) if other.applies(Nowhere) => {
                let board = build::builtin(Board, [], Type::Set, cell.span);
                Some(self.all_but(&self.leading_into(item, cell, board)?))
            }
            (Equal, [cell, other] | [other, cell]) if cell.is_local(item) => Some(build::single(other.clone())),
            (Equal, [held, colour @ Expr { kind: ExprKind::Colour(id), .. }])
                if let Some((At(layer), [cell])) = held.applied() =>
            {
                let holders = self.apply(Holding(layer), [colour], Type::Set);
                // `nowhere` counts as empty.
                match *id == ColourId::EMPTY && !cell.is_local(item) {
                    true => Some(self.all_but(&self.leading_into(item, cell, self.all_but(&holders))?)),
                    false => self.leading_into(item, cell, holders),
                }
            }
            (Equal, [a, b] | [b, a])
                if let Some((trait_of, [cell])) = a.applied()
                    && cell.is_local(item) =>
            {
                let cells = match trait_of {
                    At(layer) => Holding(layer),
                    Row => RowCells,
                    Column => ColumnCells,
                    _ => return None,
                };
                Some(self.apply(cells, [b], Type::Set))
            }
            _ => None,
        }
    }

    /// The values of `item` for which `cell`, which is some steps from it, lies in the set.
    fn leading_into(&self, item: LocalId, cell: &Expr, set: Expr) -> Option<Expr> {
        match cell.applied() {
            Some((Step, [from, direction])) => {
                self.leading_into(item, from, self.apply(Back, [&set, direction], Type::Set))
            }
            _ => cell.is_local(item).then_some(set),
        }
    }

    /// Takes out of `conditions` those that can narrow `cells` instead, and says whether there were any.
    pub(super) fn narrow(&self, item: LocalId, cells: &mut Expr, conditions: &mut Vec<Expr>) -> bool {
        let (count, mut hides_error) = (conditions.len(), false);
        conditions.retain(|condition| {
            let set = self.cells_where(item, condition).filter(|_| !hides_error);
            hides_error |= self.may_fail(condition);
            set.map(|set| *cells = self.apply(Intersection, [cells, &set], Type::Set)).is_none()
        });
        conditions.len() < count
    }

    /// The same, and where `cells` and an opening condition depend on nothing but one other cell, the cells that meet
    /// it become a fold of their own. The engine works that out in advance.
    pub(super) fn narrow_in_advance(&self, item: LocalId, cells: &mut Expr, conditions: &mut Vec<Expr>) -> bool {
        let passing = conditions.first().filter(|first| self.cells_where(item, first).is_none()).map(|first| {
            let own = build::single(build::local(item, Type::Cell, first.span));
            build::fold(Fold::Union, item, Generator::Cells(cells.clone()), Some(first.clone()), own, first.span)
        });
        let is_cell = |read| matches!(read, Resource::Local(id) if self.script.locals[id.index()].ty == Type::Cell);
        let is_tabulated = |passing: &Expr| {
            let Effects { reads, fails, .. } = self.effects(Part::Expr(passing));
            !fails && reads.len() <= 2 && reads.into_iter().all(is_cell)
        };
        let is_narrowed = passing.filter(is_tabulated).map(|passing| (*cells, _) = (passing, conditions.remove(0)));
        self.narrow(item, cells, conditions) || is_narrowed.is_some()
    }

    pub(super) fn simpler_fold(&self, aggregate: &Aggregate, span: Span) -> Option<Expr> {
        let Aggregate { fold, item, generator: Generator::Cells(cells), filter, body, otherwise } = aggregate else {
            return self.without_parts(aggregate, span);
        };
        let (mut cells, mut conditions) = (cells.clone(), filter.iter().flat_map(conjuncts).collect());
        let mut body = body;
        let mut is_narrowed = self.narrow(*item, &mut cells, &mut conditions);
        if let (Fold::Sum, ExprKind::If(parts), []) = (fold, &body.kind, &conditions[..])
            && let Some(set) = self.cells_where(*item, &parts[0])
            && let Some(zero) = parts[1..].iter().position(|branch| number(branch) == Some(0))
        {
            cells = self.apply([Difference, Intersection][zero], [&cells, &set], Type::Set);
            (body, is_narrowed) = (&parts[2 - zero], true);
        }
        let with_body = |join| Some(self.any(&self.apply(join, [&cells, &self.cells_where(*item, body)?], Type::Set)));
        let whole = match fold {
            _ if !conditions.is_empty() => None,
            Fold::Sum if number(body) == Some(1) => Some(self.apply(Size, [&cells], Type::Int)),
            Fold::Any if truth(body) == Some(true) => Some(self.any(&cells)),
            Fold::Any => with_body(Intersection),
            Fold::All => with_body(Difference).map(|fails| self.not(&fails)),
            Fold::Union if under(Single, body).is_some_and(|cell| cell.is_local(*item)) => Some(cells.clone()),
            _ => None,
        };
        whole.or(is_narrowed.then(|| {
            let filter = conjunction(conditions);
            let mut narrowed = build::fold(*fold, *item, Generator::Cells(cells), filter, body.clone(), span);
            if let ExprKind::Aggregate(narrowed) = &mut narrowed.kind {
                narrowed.otherwise.clone_from(otherwise);
            }
            narrowed
        }))
    }

    /// A fold over groups, regions or colours that asks only whether there are any, or for the one at a cell.
    fn without_parts(
        &self,
        Aggregate { fold, item, generator, filter, body, .. }: &Aggregate,
        span: Span,
    ) -> Option<Expr> {
        let tile_cells = |&tile| Expr { kind: ExprKind::Tile(tile), ty: Type::Set, span };
        let (whole, ways) = match generator {
            Generator::Groups { tile, directions } => (tile_cells(tile), Some(directions)),
            Generator::Regions { cells, directions } => (cells.clone(), Some(directions)),
            Generator::Colours(tile) => (tile_cells(tile), None),
            _ => return None,
        };
        match (fold, filter, truth(body)) {
            _ if ways.is_some_and(|ways| self.may_fail(ways)) => None,
            (Fold::Any, None, Some(true)) => Some(self.any(&whole)),
            (Fold::All, None, Some(false)) => Some(self.not(&self.any(&whole))),
            (Fold::Union, Some(filter), _) if body.is_local(*item) => {
                let ((Contains, [part, cell]), ways) = (filter.applied()?, ways?) else { return None };
                let is_one_cell = !self.may_fail(cell) && !self.reads(cell, *item);
                (part.is_local(*item) && is_one_cell && go_both_ways(ways)).then(|| {
                    let start = self.apply(Intersection, [&build::single(cell.clone()), &whole], Type::Set);
                    let through = match *generator {
                        Generator::Groups { tile, .. } => {
                            let layer = self.script.tiles[tile.index()].layer;
                            self.apply(Holding(layer), [&self.apply(At(layer), [cell], Type::Colour(layer))], Type::Set)
                        }
                        _ => whole,
                    };
                    Expr { span, ..self.apply(Flood, [&start, &through, ways], Type::Set) }
                })
            }
            _ => None,
        }
    }

    /// The size of a `union` of the cells that meet a condition, as a count.
    pub(super) fn counted(&self, set: &Expr) -> Option<Expr> {
        let ExprKind::Aggregate(union) = &set.kind else { return None };
        let is_selection = matches!((union.fold, &union.generator), (Fold::Union, Generator::Cells(_)))
            && under(Single, &union.body).is_some_and(|cell| cell.is_local(union.item));
        let count = Aggregate { fold: Fold::Sum, body: build::int(1, set.span), ..*union.clone() };
        is_selection
            .then(|| self.settled(Expr { kind: ExprKind::Aggregate(count.into()), ty: Type::Int, span: set.span }))
    }

    /// A fold over a whole palette that first asks whether the colour is on the board.
    pub(super) fn over_present_colours(&self, fold: &Aggregate) -> Option<ExprKind> {
        let Generator::Items(Expr { kind: ExprKind::List(palette), .. }) = &fold.generator else { return None };
        let mut conditions = conjuncts(fold.filter.as_ref()?).into_iter();
        let present = conditions.next()?;
        let (Holding(_), [colour]) = under(Any, &present)?.applied()? else { return None };
        let listed = palette.iter().map(|item| if let ExprKind::Colour(id) = item.kind { Some(id) } else { None });
        let listed: Vec<_> = listed.collect::<Option<_>>().filter(|_| colour.is_local(fold.item))?;
        let tile = TileId(self.script.tiles.iter().position(|tile| tile.colours == listed)? as u16);
        let (generator, filter) = (Generator::Colours(tile), conjunction(conditions.collect()));
        Some(ExprKind::Aggregate(Box::new(Aggregate { generator, filter, ..fold.clone() })))
    }

    /// `any` in place of a `count` that is only compared with zero. It stops early, so it must have no error to miss.
    pub(super) fn finds_any(&self, count: &Expr) -> Option<Expr> {
        let ExprKind::Aggregate(sum) = &count.kind else { return None };
        (sum.fold == Fold::Sum && number(&sum.body) == Some(1) && !self.may_fail(count)).then(|| {
            let condition = sum.filter.clone().unwrap_or(build::truth(true, count.span));
            self.settled(build::fold(Fold::Any, sum.item, sum.generator.clone(), None, condition, count.span))
        })
    }
}
