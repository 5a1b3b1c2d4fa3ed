//! `matching`, by improving on the pairs until no chain of exchanges is cheaper.

use super::Value;
use super::evaluation::{Escape, Evaluation, fault, in_range};
use crate::diagnostic::Span;
use crate::ir::{MAX_MATCHED, Matching, Traversal};

impl Evaluation<'_> {
    #[inline(never)]
    pub fn matching(&mut self, Matching { sides, cost }: &Matching, span: Span) -> Result<Value, Escape> {
        let rows = self.matched_items(&sides[0], span)?;
        let columns = if rows.is_empty() { Vec::new() } else { self.matched_items(&sides[1], span)? };
        let (fewer, more) = (rows.len().min(columns.len()), rows.len().max(columns.len()));
        let mut costs = vec![vec![0; more]; fewer];
        for (row, a) in rows.iter().enumerate() {
            for (column, b) in columns.iter().enumerate() {
                (self.locals[sides[0].item.index()], self.locals[sides[1].item.index()]) = (a.clone(), b.clone());
                let (row, column) = if rows.len() == fewer { (row, column) } else { (column, row) };
                costs[row][column] = self.value(cost)?.int();
            }
        }
        let mut owners = vec![None; more];
        for row in 0..fewer {
            self.spend(more * more)?;
            add_row(&costs, &mut owners, row);
        }
        let paired = owners.iter().enumerate().filter_map(|(column, owner)| Some(costs[(*owner)?][column]));
        in_range(Some(paired.sum()), span).map(Value::Int)
    }

    fn matched_items(&mut self, side: &Traversal, span: Span) -> Result<Vec<Value>, Escape> {
        let mut passing = Vec::new();
        for item in self.items(&side.generator)? {
            self.spend(16)?;
            self.locals[side.item.index()] = item.clone();
            if side.filter.as_ref().map_or(Ok(Value::Bool(true)), |filter| self.value(filter))?.truth() {
                passing.push(item);
            }
            if passing.len() > MAX_MATCHED {
                return fault(span, format!("`matching` takes at most {MAX_MATCHED} items on each side"));
            }
        }
        Ok(passing)
    }
}

/// Gives `row` a column, whose owner takes another, and so on to a free one, by the cheapest such chain.
fn add_row(costs: &[Vec<i64>], owners: &mut [Option<usize>], row: usize) {
    let (mut cheapest, mut before) = (costs[row].clone(), vec![None; owners.len()]);
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for (from, owner) in owners.iter().enumerate().filter_map(|(column, owner)| Some((column, (*owner)?))) {
            for to in 0..owners.len() {
                let total = cheapest[from] - costs[owner][from] + costs[owner][to];
                if total < cheapest[to] {
                    (cheapest[to], before[to], improved) = (total, Some(from), true);
                }
            }
        }
    }
    let mut next = (0..owners.len()).filter(|&column| owners[column].is_none()).min_by_key(|&column| cheapest[column]);
    while let Some(column) = next {
        next = before[column];
        owners[column] = next.map_or(Some(row), |from| owners[from]);
    }
}
