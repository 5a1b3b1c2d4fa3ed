//! Builds moves, and the abstractions and shortcuts that may have their own.

use super::children::{Children, Pair};
use super::tree::{Claim, Simplification, WrittenAbstraction, WrittenFunction, WrittenRule};
use super::{Checked, Mistake, Rule, TreeBuilder};

impl TreeBuilder {
    pub(super) fn move_rule(&self, pair: Pair) -> Checked<WrittenRule> {
        let (span, mut parts) = (self.span(&pair), Children::of(pair));
        let mut rule = WrittenRule { name: self.name(&mut parts), choices: Vec::new(), body: Vec::new(), span };
        for part in parts {
            match part.as_rule() {
                Rule::binding => rule.choices.push(self.binding(part)?),
                Rule::block => rule.body = self.statements(part)?,
                _ => {}
            }
        }
        Ok(rule)
    }

    /// Fills in a part that may be given only once.
    fn only<T>(&self, slot: &mut Option<T>, keyword: &Pair, value: T) -> Checked<()> {
        let twice = |_| Err(Mistake::new(self.span(keyword), format!("`{}` is given twice", keyword.as_str())));
        slot.replace(value).map_or(Ok(()), twice)
    }

    pub(super) fn abstraction(&self, mut parts: Children) -> Checked<WrittenAbstraction> {
        let name = self.name(&mut parts);
        let parameters = parts.accept(Rule::parameters).map_or(Ok(Vec::new()), |list| self.parameters(list))?;
        let (mut body, mut rules, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        let (mut goal, mut loss, mut charge) = (None, None, None);
        for part in parts {
            match part.as_rule() {
                Rule::statement => body.push(self.spanned_statement(part)?),
                Rule::move_rule => rules.push(self.move_rule(part)?),
                Rule::ignore => ignored.extend(self.names(Children::of(part))),
                Rule::question => {
                    let parts = &mut Children::of(part);
                    let keyword = parts.first();
                    let slot = match keyword.as_rule() {
                        Rule::word_goal => &mut goal,
                        Rule::word_loss => &mut loss,
                        _ => &mut charge,
                    };
                    self.only(slot, &keyword, self.next_expression(parts)?)?;
                }
                _ => {}
            }
        }
        let simplify = WrittenFunction { name, is_procedure: true, parameters, result: None, body };
        Ok(WrittenAbstraction { simplify, rules, goal, loss, charge, ignored })
    }

    pub(super) fn shortcut(&self, parts: Children) -> Checked<Claim> {
        let (mut rules, mut normalise) = (Vec::new(), None);
        for part in parts {
            match part.as_rule() {
                Rule::move_rule => rules.push(self.move_rule(part)?),
                Rule::normalise => {
                    let parts = &mut Children::of(part);
                    let keyword = parts.first();
                    let (name, body) = (self.word(keyword.clone()), self.block(parts)?);
                    let procedure =
                        WrittenFunction { name, is_procedure: true, parameters: Vec::new(), result: None, body };
                    self.only(&mut normalise, &keyword, procedure)?;
                }
                _ => {}
            }
        }
        Ok(Claim::Shortcut { rules, normalise })
    }

    pub(super) fn simplification(&self, keyword: Rule, parts: &mut Children) -> Checked<Simplification> {
        Ok(match keyword {
            Rule::word_keep => Simplification::Keep {
                tiles: self.next_expression(parts)?,
                layer: self.name_after(Rule::word_on, parts),
            },
            Rule::word_forget => {
                Simplification::Forget { tile: self.name(parts), except: self.last_expression(parts)? }
            }
            Rule::word_recolour => Simplification::Recolour {
                item: self.name(parts),
                tile: self.name(parts),
                colour: self.next_expression(parts)?,
            },
            _ => Simplification::Transform(self.name(parts)),
        })
    }
}
