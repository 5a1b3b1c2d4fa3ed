//! `along` and `rewrite`, spelled out as set algebra and `put`.

use std::iter::repeat_n;

use super::names::Meaning;
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, ColourId, Expr, ExprKind, Fold, Generator, Statement, StatementKind, TileId, Type};
use crate::syntax::tree::{ExprForm, Rewrite, WrittenExpr};
use crate::syntax::{Checked, Mistake};

/// A row and a place in it.
type PatternPosition = (usize, usize);

/// The cells at each position of a pattern, as far as they have been needed. A cell for `along`, sets for `rewrite`.
struct Places {
    directions: Vec<Expr>,
    rows: Vec<Vec<Expr>>,
}

impl Places {
    /// The steps from a match's first cell.
    fn way_to(&self, (row, at): PatternPosition) -> impl DoubleEndedIterator<Item = &Expr> {
        repeat_n(&self.directions[self.directions.len() - 1], row).chain(repeat_n(&self.directions[0], at))
    }
}

fn put(colour: Expr, cells: Expr, span: Span) -> Statement {
    Statement { kind: StatementKind::Put { layer: build::layer_of(&colour), colour, cells }, span }
}

fn is_wildcard(item: &WrittenExpr) -> bool {
    matches!(&item.kind, ExprForm::Name(name) if name == "_")
}

fn is_same(a: &WrittenExpr, b: &WrittenExpr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprForm::Name(a), ExprForm::Name(b)) | (ExprForm::Text(a), ExprForm::Text(b)) => a == b,
        _ => false,
    }
}

fn is_empty(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Colour(ColourId::EMPTY))
}

fn positions<T>(rows: &[Vec<T>]) -> impl Iterator<Item = (PatternPosition, &T)> {
    rows.iter().enumerate().flat_map(|(row, items)| items.iter().enumerate().map(move |(at, item)| ((row, at), item)))
}

/// The cells from which steps lead through each of the sets in turn. `None` is any cell.
fn chain(sets: Vec<Option<Expr>>, direction: &Expr, span: Span) -> Option<Expr> {
    sets.into_iter().rev().reduce(|rest, set| {
        let behind = build::builtin(Builtin::Back, [or_board(rest, span), direction.clone()], Type::Set, span);
        Some(match set {
            Some(set) => build::builtin(Builtin::Intersection, [set, behind], Type::Set, span),
            None => behind,
        })
    })?
}

fn or_board(set: Option<Expr>, span: Span) -> Expr {
    set.unwrap_or_else(|| build::builtin(Builtin::Board, [], Type::Set, span))
}

fn check_shape(written: &Rewrite) -> Checked<()> {
    let (before, after) = (&written.before, &written.after);
    if !before.rows.iter().map(Vec::len).eq(after.rows.iter().map(Vec::len)) {
        return Err(Mistake::new(after.span, "the two sides of this pattern differ in shape")
            .help("`_` stands for a cell that is left alone"));
    }
    match (before.rows.len(), &written.directions[..]) {
        (2.., [_]) => Err(Mistake::new(before.span, "a pattern of several rows needs two directions")
            .help("name both, as in `right, down`")),
        (1, [_, second]) => {
            Err(Mistake::new(second.span, "a pattern of one row needs only one direction")
                .help("`/` starts another row"))
        }
        _ => Ok(()),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn rewrite(&mut self, written: &'a Rewrite, span: Span, block: &mut Vec<Statement>) -> Checked<()> {
        self.forbid_in_function("change the board", span)?;
        if written.is_choice {
            self.open_choice("along", span)?;
        }
        check_shape(written)?;
        let extent = written.before.rows.len() + written.before.rows.iter().map(Vec::len).max().unwrap_or(0);
        self.spend(4 * positions(&written.before.rows).count(), extent, span)?;

        let mut directions = Vec::new();
        for direction in &written.directions {
            let direction = self.check(direction, &Type::Direction)?;
            directions.push(self.keep("direction", direction, span, block));
        }
        let (mut before, mut rows) = (Vec::new(), Vec::new());
        for row in &written.before.rows {
            let value = |item| if is_wildcard(item) { Ok(None) } else { self.set_or_colour(item).map(Some) };
            let values = row.iter().map(value).collect::<Checked<Vec<_>>>()?;
            let sets = values.iter().map(|value| value.clone().map(|value| self.coerce(value, &Type::Set)).transpose());
            rows.push(chain(sets.collect::<Checked<_>>()?, &directions[0], span));
            before.push(values);
        }
        let matches = or_board(chain(rows, &directions[directions.len() - 1], span), span);

        let origin = if written.is_choice {
            let cell = match &written.from {
                Some(name) => self.declare_local(name, Type::Cell, false)?,
                None => self.hidden_local("cell", Type::Cell),
            };
            self.body.depth += 1;
            block.push(Statement { kind: StatementKind::Choose(cell, Generator::Cells(matches)), span });
            self.local(cell, span)
        } else {
            self.keep("matches", matches, span, block)
        };
        let mut places = Places { directions, rows: vec![vec![origin]] };
        self.replace(written, &before, &mut places, span, block)
    }

    /// Works out every colour and place, and only then changes the board.
    fn replace(
        &mut self,
        written: &'a Rewrite,
        before: &[Vec<Option<Expr>>],
        places: &mut Places,
        span: Span,
        block: &mut Vec<Statement>,
    ) -> Checked<()> {
        let (mut removals, mut others) = (Vec::new(), Vec::new());
        for ((row, at), item) in positions(&written.after.rows) {
            let meaning = self.bare(item);
            if is_wildcard(item) || is_same(item, &written.before.rows[row][at]) {
                continue;
            }
            let colour = match meaning {
                Some(Meaning::Tile(tile)) if self.script.tiles[tile.index()].colours.len() > 1 => {
                    let source = self.carried_from(written, item, tile)?;
                    if !written.is_choice {
                        others.push(self.carry_all(tile, places, [source, (row, at)], span, block)?);
                        continue;
                    }
                    let (layer, cell) =
                        (self.script.tiles[tile.index()].layer, self.place(places, source, span, block));
                    build::builtin(Builtin::At(layer), [cell], Type::Colour(layer), item.span)
                }
                _ => self.colour(item)?,
            };
            self.forbid_fixed(&colour, "put anywhere")?;
            let colour = match &before[row][at] {
                Some(old) if is_empty(&colour) => {
                    self.forbid_fixed(old, "removed")?;
                    build::colour(ColourId::EMPTY, self.own_layer(old), item.span)
                }
                _ => self.keep("colour", colour, span, block),
            };
            let place = self.place(places, (row, at), span, block);
            if is_empty(&colour) { &mut removals } else { &mut others }.push(put(
                colour,
                self.coerce(place, &Type::Set)?,
                span,
            ));
        }
        block.extend(removals.into_iter().chain(others));
        Ok(())
    }

    /// Notes each colour of a tile with the cells that it goes to, and gives the statement that puts them there.
    fn carry_all(
        &mut self,
        tile: TileId,
        places: &Places,
        [from, to]: [PatternPosition; 2],
        span: Span,
        block: &mut Vec<Statement>,
    ) -> Checked<Statement> {
        self.spend(20 + 2 * (from.0 + from.1 + to.0 + to.1), from.0 + from.1 + to.0 + to.1, span)?;
        let layer = self.script.tiles[tile.index()].layer;
        let [item, each, counter] =
            [Type::Colour(layer), Type::Colour(layer), Type::Int].map(|ty| self.hidden_local("item", ty));
        let step =
            |builtin| move |set, direction: &Expr| build::builtin(builtin, [set, direction.clone()], Type::Set, span);
        let holding = build::builtin(Builtin::Holding(layer), [self.local(item, span)], Type::Set, span);
        let behind = places.way_to(from).rev().fold(holding, step(Builtin::Back));
        let matches = build::builtin(Builtin::Intersection, [places.rows[0][0].clone(), behind], Type::Set, span);
        let targets = places.way_to(to).fold(matches, step(Builtin::Next));
        let [colours, targets] = [(each, self.local(each, span)), (item, targets)].map(|(item, value)| {
            self.keep(
                "carried",
                build::fold(Fold::List, item, Generator::Colours(tile), None, value, span),
                span,
                block,
            )
        });
        let length = build::builtin(Builtin::Length, [colours.clone()], Type::Int, span);
        let nth = |list, ty| build::builtin(Builtin::Index, [list, self.local(counter, span)], ty, span);
        let body = vec![put(nth(colours, Type::Colour(layer)), nth(targets, Type::Set), span)];
        Ok(Statement { kind: StatementKind::For(counter, Generator::Range(build::int(1, span), length), body), span })
    }

    /// Where on the left a tile of several colours takes its colour from.
    fn carried_from(&self, written: &Rewrite, item: &WrittenExpr, tile: TileId) -> Checked<PatternPosition> {
        self.forbid_fixed(&Expr { kind: ExprKind::Tile(tile), ty: Type::Set, span: item.span }, "put anywhere")?;
        let mut sources = positions(&written.before.rows).filter(|(_, other)| is_same(item, other));
        match (sources.next(), sources.next()) {
            (Some((position, _)), None) => Ok(position),
            _ => {
                let name = &self.script.tiles[tile.index()].name;
                Err(Mistake::new(item.span, format!("it is unclear which colour of `{name}` goes here"))
                    .help("a tile carries its colour only if it stands once on the left"))
            }
        }
    }

    fn place(
        &mut self,
        places: &mut Places,
        (row, at): PatternPosition,
        span: Span,
        block: &mut Vec<Statement>,
    ) -> Expr {
        let ty = places.rows[0][0].ty.clone();
        let builtin = if ty == Type::Cell { Builtin::Step } else { Builtin::Next };
        let mut step = |from: &Expr, direction: &Expr| {
            self.keep(
                "place",
                build::builtin(builtin, [from.clone(), direction.clone()], ty.clone(), span),
                span,
                block,
            )
        };
        for last in places.rows.len() - 1..row {
            let first = step(&places.rows[last][0], &places.directions[1]);
            places.rows.push(vec![first]);
        }
        let cells = &mut places.rows[row];
        for last in cells.len() - 1..at {
            cells.push(step(&cells[last], &places.directions[0]));
        }
        cells[at].clone()
    }
}
