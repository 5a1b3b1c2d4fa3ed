//! Loops over the cells of a set, by their bits or in some other order.

use super::Lowerer;
use super::control::{Label, Slot};
use super::generators::Items;
use super::sets::Set;
use super::symbol::Symbol;
use crate::bits::set_bits;
use crate::engine::program::ValueId;
use crate::ir::{Builtin, Expr, ExprKind, LocalId, Part, Resource, Type};

/// The first of the conditions that `and` joins.
fn first_condition(condition: &Expr) -> &Expr {
    match &condition.kind {
        ExprKind::If(parts) if matches!(parts[2].kind, ExprKind::Bool(false)) => first_condition(&parts[0]),
        _ => condition,
    }
}

impl<'a> Lowerer<'a> {
    /// From the lowest bit.
    pub(super) fn each_cell(&mut self, cells: Set, slots: &[Slot], body: impl FnOnce(&mut Self, ValueId, Label)) {
        let (code, sets) = (self.code, self.sets);
        if let Some(members) = sets.members(cells) {
            return self.each_member(&members, slots, body);
        }
        let rest = self.temporary(Symbol::Set(cells), &Type::Set);
        self.repeat(&[slots, &[rest]].concat(), |this, done| {
            let cells = this.env[&rest].set();
            this.jump_if(sets.none(cells), done);
            let cell = sets.lowest(cells);
            let others = sets.without_lowest(cells, cell);
            body(this, code.assume(cell, 0, this.layout.geometry.span() as i64 - 1), done);
            this.env.insert(rest, Symbol::Set(others));
        });
        self.take(rest);
    }

    /// Each cell stands in for its turn as the one that has that turn by its bit.
    pub(super) fn each_ranked(
        &mut self,
        cells: Set,
        order: &[usize],
        slots: &[Slot],
        body: impl FnOnce(&mut Self, ValueId, Label),
    ) {
        let (sets, span) = (self.sets, self.layout.geometry.span());
        let (mut stand_ins, mut originals) = (vec![0; span], vec![0; span]);
        for (&bit, stand_in) in order.iter().zip(set_bits(&self.layout.board)) {
            (stand_ins[bit], originals[stand_in]) = (stand_in as i64, bit as i64);
        }
        let turns = self.temporary(Symbol::Set(sets.nothing()), &Type::Set);
        self.each_cell(cells, &[turns], |this, cell, _| {
            let more = sets.or(this.env[&turns].set(), sets.single(this.look_up(&stand_ins, cell)));
            this.env.insert(turns, Symbol::Set(more));
        });
        let turns = self.take(turns).set();
        self.each_cell(turns, slots, |this, turn, done| body(this, this.look_up(&originals, turn), done));
    }

    /// A constant list of cells, of which `filter` lets only those of some set through, needs a round only for those.
    pub(super) fn narrowed(&mut self, items: Items, item: LocalId, filter: Option<&'a Expr>) -> Items {
        self.narrowed_list(&items, item, filter).unwrap_or(items)
    }

    fn narrowed_list(&mut self, items: &Items, item: LocalId, filter: Option<&'a Expr>) -> Option<Items> {
        let (Items::List(list), (Builtin::Contains, [set, cell])) = (items, first_condition(filter?).applied()?) else {
            return None;
        };
        let (code, geometry, effects) = (self.code, self.layout.geometry, self.analysis.effects(Part::Expr(set)));
        (cell.is_local(item) && !effects.fails && !effects.reads.contains(&Resource::Local(item))).then_some(())?;
        let listed = list.items.get(..code.constant(list.length)? as usize)?.iter();
        let cells: Vec<_> =
            listed.map(|cell| geometry.cell(code.constant(cell.word())? as usize)).collect::<Option<_>>()?;
        let mask = geometry.mask(cells.iter().copied());
        (set_bits(&mask).count() == cells.len()).then_some(())?;
        let order = cells.into_iter().map(|cell| geometry.bit(cell)).collect();
        Some(Items::Ranked(self.sets.and(self.expr(set).set(), self.sets.constant(&mask)), order))
    }
}
