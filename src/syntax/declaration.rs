//! Builds declarations.

use super::children::{Children, Pair};
use super::tree::{
    Claim, Declaration, DeclarationKind, GlyphRange, LevelLine, Measure, StatementForm, TileOrGlyph, TypeName, Word,
    WrittenClause, WrittenFunction, WrittenMove, WrittenStatement,
};
use super::{Checked, Mistake, Rule, TreeBuilder};

impl TreeBuilder {
    pub(super) fn declaration(&mut self, pair: Pair) -> Checked<Declaration> {
        let span = self.span(&pair);
        let pair = Children::of(pair).first();
        let rule = pair.as_rule();
        let mut parts = Children::of(pair.clone());
        let keyword = parts.first();
        let kind = match rule {
            Rule::move_rule => DeclarationKind::Move(self.move_rule(pair)?),
            _ => self.after_keyword(rule, &keyword, parts)?,
        };
        if let DeclarationKind::Function(WrittenFunction { is_procedure: true, name, .. }) = &kind {
            self.procedures.insert(name.text.clone());
        }
        Ok(Declaration { kind, keyword: self.word(keyword), span })
    }

    fn after_keyword(&self, rule: Rule, keyword: &Pair, mut rest: Children) -> Checked<DeclarationKind> {
        let parts = &mut rest;
        Ok(match rule {
            Rule::title => DeclarationKind::Title(self.plain_text(parts.first())?),
            Rule::tile => self.tile(keyword, rest)?,
            Rule::layer => DeclarationKind::Layer(self.name(parts)),
            Rule::empty => DeclarationKind::Empty {
                name: parts.accept(Rule::name).map(|pair| self.word(pair)),
                glyphs: self.glyphs(parts.get(Rule::glyphs))?,
            },
            Rule::outside => DeclarationKind::Outside(self.glyphs(parts.get(Rule::glyphs))?),
            Rule::glyph => {
                let glyph = self.plain_text(parts.first())?;
                let parts = rest.filter(|part| matches!(part.as_rule(), Rule::name | Rule::text));
                let parts = parts.map(|part| self.tile_or_glyph(part)).collect::<Checked<_>>()?;
                DeclarationKind::Glyph { glyph, parts }
            }
            Rule::paint => DeclarationKind::Paint {
                target: self.tile_or_glyph(parts.first())?,
                paint: self.plain_text(parts.first())?,
            },
            Rule::header => DeclarationKind::Header(self.names(rest)),
            Rule::format => DeclarationKind::Format(self.names(rest)),
            Rule::parameter => {
                DeclarationKind::Parameter { name: self.name(parts), value: self.next_expression(parts)? }
            }
            Rule::input => DeclarationKind::Input {
                name: self.name(parts),
                ty: self.type_name(parts.get(Rule::type_name))?,
                default: self.last_expression(parts)?,
            },
            Rule::binder => DeclarationKind::Binder(self.binder(keyword, parts)?),
            Rule::draw => DeclarationKind::Draw {
                name: self.name(parts),
                cell: self.name_after(Rule::open_round, parts),
                value: self.next_expression(parts)?,
            },
            Rule::direction => DeclarationKind::Direction {
                name: self.name(parts),
                from: self.name(parts),
                to: self.next_expression(parts)?,
            },
            Rule::validity => {
                let (condition, message) = self.with_fallback(parts.first(), 0)?;
                DeclarationKind::Require { condition, message }
            }
            Rule::start => DeclarationKind::Start(self.block(parts)?),
            Rule::function | Rule::procedure => {
                DeclarationKind::Function(self.function(rule == Rule::procedure, parts)?)
            }
            Rule::abstraction => DeclarationKind::Abstraction(Box::new(self.abstraction(rest)?)),
            Rule::ending => match keyword.as_rule() {
                Rule::word_goal => DeclarationKind::Goal(self.next_expression(parts)?),
                Rule::word_loss => DeclarationKind::Loss(self.next_expression(parts)?),
                _ => DeclarationKind::Bonus(self.next_expression(parts)?),
            },
            Rule::objective => {
                let measure = match parts.first().as_rule() {
                    Rule::word_moves => Measure::Moves,
                    Rule::word_cost => Measure::Cost,
                    _ => Measure::Score,
                };
                DeclarationKind::Objective { measure, within: self.last_expression(parts)? }
            }
            Rule::answer => DeclarationKind::Answer(self.next_expression(parts)?),
            Rule::generate => match parts.first().as_rule() {
                Rule::word_keep => DeclarationKind::GenerateKeep(self.next_expression(parts)?),
                _ => DeclarationKind::GenerateRequire(self.next_expression(parts)?),
            },
            Rule::grid => {
                DeclarationKind::Grid { name: self.name(parts), rows: rest.map(|row| self.row(&row)).collect() }
            }
            Rule::hint => self.hint(keyword, rest)?,
            Rule::level => DeclarationKind::Level {
                title: parts.accept(Rule::text).map(|pair| self.plain_text(pair)).transpose()?,
                lines: rest.filter_map(|part| self.level_line(part).transpose()).collect::<Checked<_>>()?,
            },
            other => unreachable!("{other:?} is no declaration"),
        })
    }

    fn tile(&self, keyword: &Pair, mut parts: Children) -> Checked<DeclarationKind> {
        let fixed = keyword.as_rule() == Rule::word_fixed;
        let name = self.name(&mut parts);
        parts.get(Rule::equals);
        match parts.accept(Rule::glyphs) {
            Some(glyphs) => {
                let layer = self.name_after(Rule::word_on, &mut parts);
                Ok(DeclarationKind::Tile { name, fixed, glyphs: self.glyphs(glyphs)?, layer })
            }
            None if fixed => Err(Mistake::new(self.span(keyword), "only a tile with glyphs of its own can be `fixed`")),
            None => Ok(DeclarationKind::TileUnion { name, parts: self.names(parts) }),
        }
    }

    fn glyphs(&self, pair: Pair) -> Checked<Vec<GlyphRange>> {
        let range = |range| {
            let mut parts = Children::of(range);
            let first = self.plain_text(parts.first())?;
            Ok(GlyphRange { first, last: parts.seek(Rule::text).map(|pair| self.plain_text(pair)).transpose()? })
        };
        Children::of(pair).map(range).collect()
    }

    fn tile_or_glyph(&self, pair: Pair) -> Checked<TileOrGlyph> {
        match pair.as_rule() {
            Rule::name => Ok(TileOrGlyph::Tile(self.word(pair))),
            _ => self.plain_text(pair).map(TileOrGlyph::Glyph),
        }
    }

    pub(super) fn parameters(&self, list: Pair) -> Checked<Vec<(Word, TypeName)>> {
        let (mut list, mut parameters) = (Children::of(list), Vec::new());
        while let Some(parameter) = list.seek(Rule::name) {
            parameters.push((self.word(parameter), self.type_name(list.get(Rule::type_name))?));
        }
        Ok(parameters)
    }

    fn function(&self, is_procedure: bool, parts: &mut Children) -> Checked<WrittenFunction> {
        let name = self.name(parts);
        let parameters = self.parameters(parts.first())?;
        let result = self.annotation(parts)?;
        let body = match parts.accept(Rule::block) {
            Some(block) => self.statements(block)?,
            None => {
                let value = self.next_expression(parts)?;
                vec![WrittenStatement { span: value.span, kind: StatementForm::Return(Some(value)) }]
            }
        };
        Ok(WrittenFunction { name, is_procedure, parameters, result, body })
    }

    fn hint(&self, keyword: &Pair, mut rest: Children) -> Checked<DeclarationKind> {
        let parts = &mut rest;
        let optional = keyword.as_rule() == Rule::word_optional;
        let kind = if optional { parts.first().as_rule() } else { keyword.as_rule() };
        let name = self.name(parts);
        parts.accept(Rule::equals);
        let claim = match kind {
            Rule::word_shortcut => self.shortcut(rest)?,
            Rule::word_bound => Claim::Bound(self.next_expression(parts)?),
            Rule::word_prune => Claim::Prune(self.next_expression(parts)?, self.last_expression(parts)?),
            Rule::word_estimate => Claim::Estimate(self.next_expression(parts)?),
            Rule::word_order => Claim::Order(self.move_pattern(parts), self.next_expression(parts)?),
            Rule::word_restrict => Claim::Restrict(self.move_pattern(parts), self.next_expression(parts)?),
            Rule::word_commute => {
                Claim::Commute(self.move_pattern(parts), self.move_pattern(parts), self.next_expression(parts)?)
            }
            _ => match self.name_after(Rule::word_interchange, parts) {
                Some(tile) => Claim::Interchange(tile, self.last_expression(parts)?),
                None => Claim::Geometric(self.names(rest)),
            },
        };
        Ok(DeclarationKind::Hint { name, optional, claim })
    }

    fn move_pattern(&self, parts: &mut Children) -> WrittenMove {
        let mut parts = Children::of(parts.get(Rule::move_pattern));
        WrittenMove { name: self.name(&mut parts), bindings: self.names(parts) }
    }

    /// Without its `|`.
    fn row(&self, pair: &Pair) -> Word {
        Word { text: pair.as_str()[1..].to_owned(), span: self.span(pair) }
    }

    fn level_line(&self, pair: Pair) -> Checked<Option<LevelLine>> {
        Ok(match pair.as_rule() {
            Rule::row => Some(LevelLine::Row(self.row(&pair))),
            Rule::setting => {
                let (name, value) = self.setting(pair);
                Some(LevelLine::Setting { name, value })
            }
            Rule::expectation => Some(LevelLine::Expect(self.clause(pair)?)),
            _ => None,
        })
    }

    /// `with NAME`, and the value if one follows.
    fn setting(&self, pair: Pair) -> (Word, Option<String>) {
        let parts = &mut Children::of(pair);
        (self.name(parts), parts.nth(1).map(|value| value.as_str().trim().to_owned()))
    }

    fn clause(&self, pair: Pair) -> Checked<WrittenClause> {
        let (span, parts) = (self.span(&pair), &mut Children::of(pair));
        Ok(WrittenClause {
            name: self.name(parts),
            number: parts.accept(Rule::signed).map(|pair| self.integer(&pair)).transpose()?,
            text: parts.accept(Rule::text).map(|pair| self.plain_text(pair)).transpose()?.map(|word| word.text),
            settings: parts.map(|pair| self.setting(pair)).filter_map(|(name, value)| Some((name, value?))).collect(),
            span,
        })
    }
}
