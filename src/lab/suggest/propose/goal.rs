//! Reading the goal: what it speaks of, how far a state is from it, and what is left of it for a few pieces.

use super::{Proposer, bracketed};
use crate::ir::{Builtin, Expr, ExprKind, Fold, Generator, Part, Statement, StatementKind, Tile, Type};

impl<'a> Proposer<'a> {
    /// The conditions that must all hold.
    fn conjuncts(&self) -> Vec<&'a Expr> {
        let (mut waiting, mut found) = (Vec::from_iter(&self.script.goal), Vec::new());
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::If(parts) if matches!(parts[2].kind, ExprKind::Bool(false)) => {
                    waiting.extend([&parts[1], &parts[0]]);
                }
                ExprKind::Call(id, arguments) if arguments.is_empty() => {
                    match &self.script.functions[id.index()].body[..] {
                        [Statement { kind: StatementKind::Return(Some(result)), .. }] => waiting.push(result),
                        _ => found.push(expr),
                    }
                }
                _ => found.push(expr),
            }
        }
        found
    }

    /// With no `goal`, any part of a move may decide the game.
    fn goal_has(&self, test: impl Fn(Part) -> bool) -> bool {
        match &self.script.goal {
            Some(goal) => Part::Expr(goal).any(self.script, test),
            None => self.moves().any(|root| root.any(self.script, &test)),
        }
    }

    /// A bound on any other tile would hold only where a level happens to force the matter.
    pub(super) fn goal_names(&self, tile: &Tile) -> bool {
        self.goal_has(|part| match part {
            Part::Expr(Expr { kind: ExprKind::Colour(colour), .. }) => tile.colours == [*colour],
            Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::At(layer), _), .. }) => *layer == tile.layer,
            Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Places, _), .. }) => true,
            _ => part.tile().is_some_and(|named| self.tile(named).colours == tile.colours),
        })
    }

    pub(super) fn goal_has_picture(&self) -> bool {
        self.goal_has(|part| matches!(part, Part::Expr(Expr { ty: Type::Grid, .. })))
    }

    /// The fixed tiles and the constant cells of which the goal speaks.
    pub(super) fn goal_places(&self) -> Vec<&'a str> {
        let is_place = |tile: &&Tile| self.is_fixed(tile) && tile.layer.index() > 0 && self.goal_names(tile);
        let tiles = self.script.tiles.iter().filter(is_place).map(|tile| tile.name.as_str());
        let constants = self.script.constants.iter().enumerate().filter(|(place, constant)| {
            let is_it = |part: Part| matches!(part, Part::Expr(Expr { kind: ExprKind::Constant(id), .. }) if id.index() == *place);
            matches!(constant.ty, Type::Cell | Type::Set) && !constant.name.is_empty() && self.goal_has(is_it)
        });
        tiles.chain(constants.map(|(_, constant)| constant.name.as_str())).take(2).collect()
    }

    /// Numbers that the goal brings down to nothing, or to a literal.
    pub(super) fn goal_gaps(&self) -> Vec<String> {
        let difference = |a, b| format!("{} - {}", bracketed(self.quote(a)), bracketed(self.quote(b)));
        let mut gaps = Vec::new();
        for conjunct in self.conjuncts() {
            match (conjunct.applied(), &conjunct.kind) {
                (Some((Builtin::Not, [inner])), _) => match inner.applied() {
                    Some((Builtin::Any, [set])) => gaps.push(match set.applied() {
                        Some((Builtin::Difference, [a, b])) => format!("size({})", difference(a, b)),
                        _ => format!("size({})", self.quote(set)),
                    }),
                    _ => continue,
                },
                (Some((Builtin::Equal, [a, b])), _) if a.ty == Type::Set => {
                    gaps.extend([(a, b), (b, a)].map(|(a, b)| format!("size({})", difference(a, b))));
                }
                (Some((Builtin::Equal | Builtin::LessOrEqual, [a, b])), _) if a.ty == Type::Int => {
                    gaps.push(match (&a.kind, &b.kind) {
                        (_, ExprKind::Int(0 | 1)) => self.quote(a).into(),
                        (ExprKind::Int(0), _) => self.quote(b).into(),
                        _ if conjunct.applies(Builtin::Equal) => format!("abs({})", difference(a, b)),
                        _ => difference(a, b),
                    });
                }
                (_, ExprKind::Aggregate(all)) if all.fold == Fold::All && all.filter.is_none() => {
                    let items = match &all.generator {
                        Generator::Cells(cells) => self.quote(cells).to_owned(),
                        Generator::Colours(tile) => format!("colours({})", self.tile(*tile).name),
                        _ => continue,
                    };
                    let item = &self.script.locals[all.item.index()].name;
                    gaps.push(format!("count({item} in {items}: not {})", bracketed(self.quote(&all.body))));
                }
                _ => {}
            }
        }
        gaps
    }

    /// The goal for just some of a tile, if the script's own would ask for them all. They are those still on the board,
    /// or else those whose colours are in the list `kept`.
    pub(super) fn goal_for_some(&self, tile: &Tile, kept: Option<&str>) -> Option<String> {
        let (name, mut is_changed) = (tile.name.as_str(), false);
        let weakened = |conjunct: &Expr| match (conjunct.applied(), &conjunct.kind) {
            (Some((Builtin::Equal, [a, b])), _) if a.ty == Type::Set && kept.is_none() => {
                let (_, other) = [(a, b), (b, a)].into_iter().find(|(side, _)| self.quote(side) == name)?;
                Some(format!("{name} in {}", bracketed(self.quote(other))))
            }
            (Some((Builtin::Any, [places])), _) if places.applies(Builtin::Places) => {
                let ([corner, c], grid) = (self.locals(["corner", "c"]), self.quote(places.applied()?.1.first()?));
                let filter = kept.map(|kept| format!(" where at({c}) in {kept}")).unwrap_or_default();
                let cell = format!("cell(row({c}) - row({corner}) + 1, column({c}) - column({corner}) + 1)");
                Some(format!(
                    "any({corner} in board: all({c} in {name}{filter}:\n        at({c}) == at({cell}, {grid})))"
                ))
            }
            (_, ExprKind::Aggregate(all)) if all.fold == Fold::All && all.filter.is_none() => {
                let item = &self.script.locals[all.item.index()].name;
                let items = match (&all.generator, kept) {
                    (Generator::Cells(cells), None) if cells.applies(Builtin::Board) => name.to_owned(),
                    (Generator::Cells(_), Some(kept)) => format!("{name} where at({item}) in {kept}"),
                    (Generator::Colours(_), Some(kept)) => format!("colours({name}) where {item} in {kept}"),
                    _ => return None,
                };
                Some(format!("all({item} in {items}: {})", self.quote(&all.body)))
            }
            _ => None,
        };
        let parts = self.conjuncts().into_iter().map(|conjunct| {
            weakened(conjunct).inspect(|_| is_changed = true).unwrap_or_else(|| bracketed(self.quote(conjunct)))
        });
        let goal = Vec::from_iter(parts).join(" and ");
        is_changed.then_some(goal)
    }
}
