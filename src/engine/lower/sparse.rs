//! Sets that are made from a few single cells. Questions about one are answered from those cells, so that its words,
//! which are lowered as any set's, are usually dropped unused.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::sets::{Set, Sets};
use crate::bits::{Mask, set_bits};
use crate::engine::program::{Binary, BlockId, ValueId};

/// Past this many cells and sets, a formula is slower to ask than the words are.
const MOST_LEAVES: usize = 40;
/// A constant of so few cells counts as single cells.
const FEW_CELLS: usize = 4;

/// How a set was made.
pub(super) enum Formula {
    /// One cell, or nowhere.
    Single(ValueId),
    Words(Set),
    Binary(Binary, Rc<Formula>, Rc<Formula>),
}

/// Each holds below the block in which it was noted.
#[derive(Default)]
pub(super) struct Formulas(RefCell<HashMap<Set, (BlockId, Rc<Formula>)>>);

impl Formula {
    fn leaves(&self) -> usize {
        if let Self::Binary(_, a, b) = self { a.leaves() + b.leaves() } else { 1 }
    }
}

impl Sets<'_> {
    pub fn formula(self, set: Set) -> Option<Rc<Formula>> {
        let formulas = self.formulas?.0.borrow();
        formulas.get(&set).filter(|(block, _)| self.code.is_below(*block)).map(|(_, formula)| formula.clone())
    }

    pub fn noted(self, set: Set, formula: Formula) -> Set {
        if let Some(formulas) = self.formulas
            && formula.leaves() <= MOST_LEAVES
            && self.formula(set).is_none()
            && self.as_constant(set).is_none()
        {
            formulas.0.borrow_mut().insert(set, (self.code.current(), Rc::new(formula)));
        }
        set
    }

    /// Notes that `set` is the result of an operation, if either operand has a formula.
    pub fn noted_binary(self, set: Set, op: Binary, a: Set, b: Set) -> Set {
        let words = |set| Rc::new(Formula::Words(set));
        match (self.formula(a), self.formula(b)) {
            (None, None) => set,
            (left, right) => self.noted(set, Formula::Binary(op, left.unwrap_or(words(a)), right.unwrap_or(words(b)))),
        }
    }

    pub fn formula_has(self, formula: &Formula, cell: ValueId) -> ValueId {
        match formula {
            Formula::Single(own) => self.code.and(self.code.equal(*own, cell), self.is_somewhere(*own)),
            Formula::Words(set) => self.words_have(*set, cell),
            Formula::Binary(op, a, b) => self.code.binary(*op, self.formula_has(a, cell), self.formula_has(b, cell)),
        }
    }

    /// Cells outside which the set has none.
    fn candidates(self, formula: &Formula) -> Option<Vec<ValueId>> {
        match formula {
            Formula::Single(cell) => Some(vec![*cell]),
            Formula::Words(set) => {
                let bits: Vec<_> = set_bits(&self.as_constant(*set)?).take(FEW_CELLS + 1).collect();
                (bits.len() <= FEW_CELLS).then(|| bits.into_iter().map(|bit| self.code.value(bit)).collect())
            }
            Formula::Binary(Binary::And, a, b) => {
                self.candidates(a).into_iter().chain(self.candidates(b)).min_by_key(Vec::len)
            }
            Formula::Binary(Binary::AndNot, a, _) => self.candidates(a),
            Formula::Binary(_, a, b) => {
                let mut both = [self.candidates(a)?, self.candidates(b)?].concat();
                both.sort();
                both.dedup();
                Some(both)
            }
        }
    }

    /// The cells that the set may have, each with the truth value that says whether it does. Two may be the same cell.
    pub fn possible_cells(self, set: Set) -> Option<Vec<(ValueId, ValueId)>> {
        let formula = self.formula(set)?;
        Some(self.candidates(&formula)?.into_iter().map(|cell| (cell, self.formula_has(&formula, cell))).collect())
    }

    /// The same, with nowhere for each that it lacks.
    pub fn members(self, set: Set) -> Option<Vec<ValueId>> {
        let member = |(cell, is_member)| self.code.select(is_member, cell, self.layout.geometry.nowhere());
        Some(self.possible_cells(set)?.into_iter().map(member).collect())
    }

    /// The lowest of some cells that lies above `floor`, or nowhere.
    pub fn lowest_above(self, cells: &[ValueId], floor: ValueId) -> ValueId {
        let (code, nowhere) = (self.code, self.code.value(self.layout.geometry.nowhere()));
        cells.iter().fold(nowhere, |lowest, &cell| code.min(lowest, code.select(code.less(floor, cell), cell, nowhere)))
    }

    pub fn count_distinct(self, cells: &[(ValueId, ValueId)]) -> ValueId {
        let code = self.code;
        let is_first = |(place, &(cell, is_member)): (usize, &(ValueId, ValueId))| {
            cells[..place]
                .iter()
                .fold(is_member, |first, earlier| code.and(first, code.not(code.equal(earlier.0, cell))))
        };
        cells.iter().enumerate().map(is_first).fold(code.value(0), |count, is_first| code.add(count, is_first))
    }

    /// A constant and some cells, if the set is that constant less any of those cells.
    pub fn constant_with_gaps(self, set: Set) -> Option<(Mask, Vec<ValueId>)> {
        let mut gaps = Vec::new();
        Some((self.background(&*self.formula(set)?, false, &mut gaps)?, gaps))
    }

    /// The set without its single cells, each of which must be taken away and not added.
    fn background(self, formula: &Formula, is_taken_away: bool, gaps: &mut Vec<ValueId>) -> Option<Mask> {
        match formula {
            Formula::Single(cell) => {
                gaps.push(*cell);
                is_taken_away.then(|| vec![0; self.layout.geometry.words])
            }
            Formula::Words(set) => self.as_constant(*set),
            Formula::Binary(Binary::Xor, ..) => None,
            Formula::Binary(op, a, b) => {
                let a = self.background(a, is_taken_away, gaps)?;
                let b = self.background(b, is_taken_away != (*op == Binary::AndNot), gaps)?;
                Some(a.into_iter().zip(b).map(|(a, b)| op.apply(a, b)).collect())
            }
        }
    }
}
