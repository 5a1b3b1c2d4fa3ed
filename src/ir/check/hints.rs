//! Hints.

use super::names::duplicate;
use super::{Checker, build};
use crate::ir::{Builtin, Hint, HintBody, LineRange, MovePattern, NameKind, Part, Transform, Type};
use crate::syntax::tree::{Claim, ExprForm, Operator, Word, WrittenExpr, WrittenMove};
use crate::syntax::{Checked, Mistake, one_of};

const TRANSFORMS: [(&str, Transform); 5] = [
    ("mirror", Transform::Mirror),
    ("flip", Transform::Flip),
    ("transpose", Transform::Transpose),
    ("rotate", Transform::Rotate),
    ("half_turn", Transform::HalfTurn),
];

pub(super) fn transform(name: &Word) -> Checked<Transform> {
    let names = TRANSFORMS.map(|(name, _)| name);
    TRANSFORMS.iter().find(|(other, _)| *other == name.text).map(|&(_, transform)| transform).ok_or_else(|| {
        Mistake::new(name.span, format!("unknown symmetry `{}`", name.text))
            .suggest(&name.text, names)
            .help(format!("a symmetry is {}, or else `interchange` and a tile, `columns` or `rows`", one_of(names)))
    })
}

impl<'a> Checker<'a> {
    pub(super) fn hint(&mut self, name: &'a Word, optional: bool, claim: &'a Claim) -> Checked<()> {
        if name.text == "table" {
            return Err(Mistake::new(name.span, "a hint cannot be called `table`")
                .help("`--without table` switches the transposition table off"));
        }
        if !self.hints.insert(&name.text) {
            return Err(duplicate(name));
        }
        let body = self.scoped(|this| this.claim(name, claim))?;
        if !matches!(body, HintBody::Shortcut(_)) {
            self.body.summary.asks = None;
        }
        let reason = if let Claim::Prune(_, reason) = claim { reason.as_ref() } else { None };
        let reason = self.scoped(|this| this.check_optional(reason, &Type::Text))?;
        self.script.hints.push(Hint { name: name.text.clone(), span: name.span, optional, body, reason });
        Ok(())
    }

    fn claim(&mut self, name: &Word, claim: &'a Claim) -> Checked<HintBody> {
        Ok(match claim {
            Claim::Bound(value) => HintBody::Bound(self.check(value, &Type::Int)?),
            Claim::Prune(condition, _) => HintBody::Prune(self.check(condition, &Type::Bool)?),
            Claim::Estimate(value) => HintBody::Estimate(self.check(value, &Type::Int)?),
            Claim::Order(pattern, value) => {
                HintBody::Order(self.move_pattern(pattern)?, self.check(value, &Type::Int)?)
            }
            Claim::Restrict(pattern, condition) => {
                HintBody::Restrict(self.move_pattern(pattern)?, self.check(condition, &Type::Bool)?)
            }
            Claim::Commute(earlier, later, condition) => {
                let (earlier, later) = (self.move_pattern(earlier)?, self.move_pattern(later)?);
                if earlier.shortcut != later.shortcut {
                    return Err(Mistake::new(name.span, "these two moves are never searched together")
                        .help("a shortcut's moves take the place of all others"));
                }
                let condition = self.check(condition, &Type::Bool)?;
                if let Some(span) = self.state_read(Part::Expr(&condition)) {
                    return Err(Mistake::new(span, "the condition of a `commute` cannot read the state")
                        .help("it may use the two moves' choices, fixed tiles and the level's constants"));
                }
                HintBody::Commute(earlier, later, condition)
            }
            Claim::Shortcut { rules, normalise } => self.shortcut(name, rules, normalise.as_ref())?,
            Claim::Geometric(names) => HintBody::Geometric(names.iter().map(transform).collect::<Checked<_>>()?),
            Claim::Interchange(name, range)
                if range.is_some()
                    || self.meaning(&name.text).is_none() && matches!(&*name.text, "columns" | "rows") =>
            {
                HintBody::Lines(Box::new(self.line_range(name, range.as_ref())?))
            }
            Claim::Interchange(name, _) => {
                let id = self.tile_named(&name.text, name.span)?;
                if self.script.tiles[id.index()].colours.iter().any(|colour| self.script.colours[colour.index()].fixed)
                {
                    return Err(Mistake::new(name.span, "the colours of a fixed tile cannot be interchanged"));
                }
                HintBody::Interchange(id)
            }
        })
    }

    fn line_range(&mut self, name: &Word, range: Option<&'a WrittenExpr>) -> Checked<LineRange> {
        let (are_columns, span) = (name.text == "columns", range.map_or(name.span, |range| range.span));
        let misshapen =
            || Mistake::new(span, "only `columns` and `rows` take a range, as in `interchange columns 2..5`");
        let ends = match range.map(|range| &range.kind) {
            None => {
                let count = if are_columns { Builtin::Columns } else { Builtin::Rows };
                [build::int(1, span), build::builtin(count, [], Type::Int, span)]
            }
            Some(ExprForm::Binary(Operator::Range, ends)) if are_columns || name.text == "rows" => {
                [self.check(&ends[0], &Type::Int)?, self.check(&ends[1], &Type::Int)?]
            }
            Some(_) => return Err(misshapen()),
        };
        match ends.iter().find_map(|end| self.state_read(Part::Expr(end))) {
            Some(span) => Err(Mistake::new(span, "the range of a symmetry cannot read the state")),
            None => Ok(LineRange { are_columns, ends }),
        }
    }

    fn move_pattern(&mut self, pattern: &'a WrittenMove) -> Checked<MovePattern> {
        let Word { text, span } = &pattern.name;
        self.note_use(NameKind::Move, text, *span);
        let Some(&rule) = self.moves.get(text.as_str()) else {
            return Err(self.unknown("move", text, *span).suggest(text, self.moves.keys().copied()));
        };
        let (rule, shortcut) = rule.ok_or_else(Mistake::follow_on)?;
        let rules = match shortcut.map(|id| &self.script.hints[id.index()].body) {
            Some(HintBody::Shortcut(shortcut)) => &shortcut.variant.rules,
            _ => &self.script.rules,
        };
        let choices = rules[rule.index()].choices.clone();
        if let Some(extra) = pattern.bindings.get(choices.len()) {
            let plural = if choices.len() == 1 { "" } else { "s" };
            return Err(Mistake::new(extra.span, format!("the move `{text}` has {} choice{plural}", choices.len())));
        }
        let mut bindings = Vec::new();
        for (name, choice) in pattern.bindings.iter().zip(choices) {
            bindings.push(self.declare_local(name, self.script.locals[choice.index()].ty.clone(), false)?);
        }
        Ok(MovePattern { rule, shortcut, bindings })
    }
}
