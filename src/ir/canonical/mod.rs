//! One form for each meaning, so that the engine's fast paths need to know only that one.
//!
//! The canonical script has the same moves, with the same choices and results, though perhaps in another order, and
//! fails in every state in which the written one does. It has no notation and no messages, and its errors may point
//! elsewhere: the reference evaluator words those from the script as it was written.

mod calls;
mod choices;
mod coordinates;
mod expressions;
mod folds;
mod loops;
mod names;
mod order;
mod painting;
mod statements;

use std::collections::BTreeMap;
use std::mem::take;

use super::{
    ConstantId, DirectionId, Effects, Footprints, HintBody, Local, LocalId, Part, PartMut, Script, Statement, Type,
};
use crate::syntax::MAX_NESTING;
use statements::Context;

/// Larger code is left as it is, since some rewrites take time with the square of its size.
const MOST_PARTS: usize = 4096;
const MOST_STATEMENTS: usize = 256;
/// One rewrite may make way for another, but hardly ever this often.
const MOST_PASSES: usize = 8;

/// What a canonical form takes for granted of its levels.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Premises {
    /// No cell is outside.
    pub is_rectangle: bool,
    /// The values of the constants that pick among the rules' variants.
    pub truths: BTreeMap<ConstantId, bool>,
    pub directions: BTreeMap<ConstantId, DirectionId>,
}

struct Rewriter {
    script: Script,
    footprints: Footprints,
    premises: Premises,
    /// The pass at hand has made way for more.
    is_unsettled: bool,
    /// Of all the code so far.
    depth: usize,
}

impl Script {
    /// Every id keeps its meaning, but there may be more locals.
    pub fn canonical(&self, premises: Premises) -> Self {
        let script = Self { levels: Vec::new(), ..self.clone() };
        let mut rewriter =
            Rewriter { script, footprints: Footprints::default(), premises, is_unsettled: false, depth: 0 };
        for (index, function) in self.functions.iter().enumerate() {
            let body = take(&mut rewriter.script.functions[index].body);
            let body = rewriter.body(body, if function.result.is_some() { Context::Inner } else { Context::Procedure });
            rewriter.footprints.add(&rewriter.script, &body);
            rewriter.script.functions[index].body = body;
        }
        for index in 0..self.rules.len() {
            let body = take(&mut rewriter.script.rules[index].body);
            rewriter.script.rules[index].body = rewriter.body(body, Context::Rule);
        }
        let mut hints = take(&mut rewriter.script.hints);
        let mut questions = [&self.goal, &self.loss, &self.bonus, &self.charge].map(Clone::clone);
        let claims = hints.iter_mut().filter_map(|hint| match &mut hint.body {
            HintBody::Bound(claim)
            | HintBody::Prune(claim)
            | HintBody::Estimate(claim)
            | HintBody::Order(_, claim)
            | HintBody::Restrict(_, claim)
            | HintBody::Commute(_, _, claim) => Some(claim),
            _ => None,
        });
        for expr in claims.chain(questions.iter_mut().flatten()) {
            if rewriter.effects(Part::Expr(expr)).size <= MOST_PARTS {
                rewriter.join_coordinates(PartMut::Expr(expr));
                rewriter.expr(expr);
            }
        }
        // Writing values out in place deepens code, and the evaluators recurse.
        if rewriter.depth > 4 * MAX_NESTING {
            return self.clone();
        }
        let [goal, loss, bonus, charge] = questions;
        Self { goal, loss, bonus, charge, hints, ..rewriter.script }
    }
}

impl Rewriter {
    fn effects(&self, part: Part<'_>) -> Effects {
        self.footprints.effects(&self.script, part)
    }

    fn new_local(&mut self, ty: Type) -> LocalId {
        self.script.locals.push(Local { name: String::new(), ty });
        LocalId(self.script.locals.len() as u32 - 1)
    }

    fn body(&mut self, mut body: Vec<Statement>, context: Context) -> Vec<Statement> {
        for _ in 0..MOST_PASSES {
            if self.effects(Part::Block(&body)).size > MOST_PARTS {
                break;
            }
            self.join_coordinates(PartMut::Block(&mut body));
            body = self.block(body, context);
            if !take(&mut self.is_unsettled) {
                break;
            }
        }
        self.depth = self.depth.max(self.effects(Part::Block(&body)).depth);
        body
    }
}
