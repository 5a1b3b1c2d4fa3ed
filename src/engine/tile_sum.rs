//! Sums with a term for each item that depends only on where one colour is, such as a distance for each tile number.
//! Where every colour is in one cell, they are [sums over the cells](super::cell_sum).

use std::collections::BTreeSet;

use super::analysis::Analysis;
use super::cell_sum::{MOST_TERMS, term};
use super::layout::Layout;
use super::palette::Palette;
use crate::ir::{
    Aggregate, Builtin, ColourId, Expr, ExprKind, Generator, LayerId, LocalId, Part, Statement, StatementKind,
};
use crate::reference::{Allowance, Game, Value};

/// What a term works out from its item alone.
enum Derivation<'a> {
    Local(LocalId, &'a Expr),
    /// A colour whose cells it asks for.
    Sought(&'a Expr),
}

pub(super) struct TileSum<'a> {
    analysis: Analysis<'a>,
    sum: &'a Aggregate,
    pub layer: Option<LayerId>,
    /// In the order in which they are written.
    derivations: Vec<Derivation<'a>>,
    /// The locals that follow from the item, so far.
    derived: BTreeSet<LocalId>,
}

impl<'a> TileSum<'a> {
    /// If its items are the same in every state, and its terms read the state only by asking where colours are.
    pub fn of(analysis: Analysis<'a>, sum: &'a Aggregate) -> Option<Self> {
        let mut this = Self { analysis, sum, layer: None, derivations: Vec::new(), derived: BTreeSet::new() };
        match &sum.generator {
            Generator::Colours(tile) => this.layer = Some(analysis.script.tiles[tile.index()].layer),
            Generator::Range(..) | Generator::Items(_) if this.is_derived(Part::Generator(&sum.generator)) => {}
            _ => return None,
        }
        this.derived.insert(sum.item);
        let mut parts = sum.filter.iter().chain([&sum.body]).map(Part::Expr);
        let is_closed = |part| analysis.free_locals(part).iter().all(|&local| local == sum.item);
        let only_seeks = parts.all(|part| is_closed(part) && this.only_seeks(part, part));
        (only_seeks && this.derivations.iter().any(|it| matches!(it, Derivation::Sought(_)))).then_some(this)
    }

    fn is_derived(&self, part: Part<'a>) -> bool {
        !self.analysis.reads_state(part) && self.analysis.free_locals(part).is_subset(&self.derived)
    }

    /// Notes the derivations in `part`, which stands within `scope`.
    fn only_seeks(&mut self, part: Part<'a>, scope: Part<'a>) -> bool {
        let script = self.analysis.script;
        match part {
            Part::Expr(_) if !self.analysis.reads_state(part) => true,
            Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Holding(layer), colour), .. }) => {
                self.derivations.push(Derivation::Sought(&colour[0]));
                self.layer.get_or_insert(*layer) == layer && self.is_derived(Part::Expr(&colour[0]))
            }
            Part::Expr(Expr { kind: ExprKind::Call(function, arguments), .. }) => {
                let function = &script.functions[function.index()];
                let body = Part::Block(&function.body);
                let are_fine = arguments.iter().all(|argument| self.only_seeks(Part::Expr(argument), scope));
                function.parameters.iter().zip(arguments).for_each(|(&local, value)| self.define(local, value, body));
                are_fine && self.only_seeks(body, body)
            }
            Part::Statement(Statement { kind: StatementKind::Let(local, value), .. }) => {
                self.define(*local, value, scope);
                self.only_seeks(Part::Expr(value), scope)
            }
            _ => {
                !self.analysis.is_state(part)
                    && part.children(script).into_iter().all(|child| self.only_seeks(child, scope))
            }
        }
    }

    fn define(&mut self, local: LocalId, value: &'a Expr, scope: Part<'a>) {
        let assigns = |part| match part {
            Part::Statement(Statement { kind: StatementKind::Assign(assigned, _), .. }) => *assigned == local,
            _ => false,
        };
        if self.is_derived(Part::Expr(value)) && !scope.any(self.analysis.script, assigns) {
            self.derivations.push(Derivation::Local(local, value));
            self.derived.insert(local);
        } else {
            self.derived.remove(&local);
        }
    }

    fn items(&self, game: &Game, palette: &Palette, allowance: &mut Allowance) -> Option<Vec<Value>> {
        let mut evaluate = |expr| game.evaluate_ahead(expr, &game.start, &[], allowance);
        Some(match &self.sum.generator {
            Generator::Colours(tile) => {
                let colours = game.script.tiles[tile.index()].colours.iter().copied();
                let is_there = |colour: &ColourId| palette.is_moving(*colour) || palette.still.contains(colour);
                colours.filter(is_there).map(Value::Colour).collect()
            }
            Generator::Range(first, last) => {
                (evaluate(first)?.int()..=evaluate(last)?.int()).take(MOST_TERMS + 1).map(Value::Int).collect()
            }
            Generator::Items(list) if let Value::List(items) = evaluate(list)? => items,
            _ => return None,
        })
    }

    /// The colour that an item's term asks about, if there is just one.
    fn sought(&self, game: &Game, item: &Value, allowance: &mut Allowance) -> Option<ColourId> {
        let (mut bindings, mut sought) = (vec![(self.sum.item, item.clone())], None);
        for derivation in &self.derivations {
            let (Derivation::Local(_, expr) | Derivation::Sought(expr)) = derivation;
            match (derivation, game.evaluate_ahead(expr, &game.start, &bindings, allowance)?) {
                (&Derivation::Local(local, _), value) => bindings.push((local, value)),
                (_, Value::Colour(colour)) if *sought.get_or_insert(colour) == colour => {}
                _ => return None,
            }
        }
        sought.filter(|&colour| colour != ColourId::EMPTY)
    }

    /// Adds its terms to those of a [`CellSum`](super::cell_sum::CellSum), unless one is an error.
    pub fn fill(&self, terms: &mut [i64], game: &Game, layout: &Layout, allowance: &mut Allowance) -> Option<()> {
        let (geometry, palette, layer) = (&layout.geometry, layout.palette(self.layer?), self.layer?.index());
        (palette.is_one_of_each && palette.moving > 0).then_some(())?;
        let items = self.items(game, palette, allowance).filter(|items| items.len() <= MOST_TERMS)?;
        let open: Vec<_> = game.board.iter_ones().filter(|&cell| palette.still[cell] == ColourId::EMPTY).collect();
        let mut state = game.start.clone();
        state.layers[layer].clone_from(&palette.still);
        for item in items {
            let colour = self.sought(game, &item, allowance)?;
            if !palette.is_moving(colour) {
                // Such a term never changes, so it goes with the first colour, which is always somewhere.
                let steady = term(game, self.sum, &state, item, allowance)?;
                open.iter().for_each(|&cell| terms[geometry.bit(cell) << palette.planes | 1] += steady);
                continue;
            }
            for &cell in &open {
                state.layers[layer][cell] = colour;
                terms[geometry.bit(cell) << palette.planes | palette.code(colour)] +=
                    term(game, self.sum, &state, item.clone(), allowance)?;
                state.layers[layer][cell] = ColourId::EMPTY;
            }
        }
        Some(())
    }
}
