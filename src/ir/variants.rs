//! Other rules for the same board: those of an abstraction, or a shortcut's moves.

use std::sync::{Arc, OnceLock};

use super::{ConstantId, Expr, FunctionId, HintId, Objective, Part, Rule, Script, VariableId};

/// What a variant has in place of the script's own.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub rules: Vec<Rule>,
    pub goal: Option<Expr>,
    pub loss: Option<Expr>,
    pub charge: Option<Expr>,
    pub ends_when_stuck: bool,
    pub objective: Objective,
    /// The hint whose moves these are.
    pub shortcut: Option<HintId>,
    pub script: OnceLock<Arc<Script>>,
}

/// A simpler puzzle, whose exact values hints may ask for.
#[derive(Clone, Debug)]
pub(crate) struct Abstraction {
    pub name: String,
    /// The procedure that turns a state into one of the simpler puzzle. It takes the abstraction's arguments.
    pub simplify: FunctionId,
    /// For each argument that chooses a table, the constant through which the variant reads it.
    pub constants: Vec<Option<ConstantId>>,
    /// A state's value is the least among those that differ from it only in these.
    pub ignored: Vec<VariableId>,
    pub variant: Variant,
    /// The place among the script's sources of the last that it can depend on.
    pub source: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Shortcut {
    pub variant: Variant,
    /// The procedure that picks one state for all that free moves join. Each of the variant's rules ends by calling it.
    pub normalise: Option<FunctionId>,
}

impl Variant {
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let questions = [&self.goal, &self.loss, &self.charge].into_iter().flatten().map(Part::Expr);
        self.rules.iter().map(|rule| Part::Block(&rule.body)).chain(questions)
    }
}

impl Script {
    /// The script with a variant's rules, which both evaluators run as they do any other. Every id keeps its meaning,
    /// except those of rules.
    pub fn with_variant<'a>(&self, variant: &'a Variant) -> &'a Arc<Self> {
        variant.script.get_or_init(|| {
            let Variant { rules, goal, loss, charge, ends_when_stuck, objective, shortcut, .. } = variant.clone();
            let (within, levels) = (None, Vec::new());
            Arc::new(Self {
                rules,
                goal,
                loss,
                charge,
                ends_when_stuck,
                objective,
                shortcut,
                within,
                levels,
                ..self.clone()
            })
        })
    }
}
