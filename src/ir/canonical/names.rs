//! A name for a value gives way to the value, where that adds no work and loses no error.

use super::Rewriter;
use super::expressions::is_literal;
use crate::ir::{Builtin, Effects, Expr, ExprKind, LocalId, Part, PartMut, Resource, Statement, StatementKind, Type};

/// The most parts of a value that takes its name's place once, and of one that does so several times.
const MOST_MOVED: usize = 64;
const MOST_COPIED: usize = 12;
/// The most parts of a loop's round that is joined into one statement.
const MOST_JOINED: usize = 256;

/// How some code is run, seen from the start of its statement.
#[derive(Clone, Copy)]
struct Circumstances {
    is_sure: bool,
    is_repeated: bool,
    /// Within a fold or a built-in with a loop, which the engine can tabulate by a name but not by a value.
    feeds_loop: bool,
}

#[derive(Default)]
struct Mentions {
    count: usize,
    /// Whether any of them is so.
    is_sure: bool,
    is_repeated: bool,
    feeds_loop: bool,
}

impl Mentions {
    fn of(local: LocalId, statement: &Statement) -> Self {
        let mut mentions = Self::default();
        mentions.note(
            local,
            Part::Statement(statement),
            Circumstances { is_sure: true, is_repeated: false, feeds_loop: false },
        );
        mentions
    }

    fn note(&mut self, local: LocalId, part: Part<'_>, here: Circumstances) {
        let maybe = Circumstances { is_sure: false, ..here };
        let (repeated, feeding) =
            (Circumstances { is_repeated: true, ..maybe }, Circumstances { feeds_loop: true, ..here });
        // The positions of its first child, and of the others.
        let (first, others) = match part {
            Part::Expr(expr) if expr.is_local(local) => {
                self.count += 1;
                self.is_sure |= here.is_sure;
                self.is_repeated |= here.is_repeated;
                self.feeds_loop |= here.feeds_loop;
                return;
            }
            Part::Expr(expr) => match &expr.kind {
                // The engine evaluates no text.
                _ if expr.ty == Type::Text => (maybe, maybe),
                ExprKind::If(_) => (here, maybe),
                ExprKind::Aggregate(_) => (feeding, repeated),
                ExprKind::Matching(_) => (repeated, repeated),
                ExprKind::Builtin(builtin, _) if builtin.loops() => (feeding, feeding),
                _ => (here, here),
            },
            Part::Statement(statement) => match statement.kind {
                StatementKind::If(..) => (here, maybe),
                StatementKind::For(..) => (here, repeated),
                StatementKind::While(..) | StatementKind::Settle(_) | StatementKind::Recolour { .. } => {
                    (repeated, repeated)
                }
                _ => (here, here),
            },
            Part::Generator(_) | Part::Block(_) => (here, here),
        };
        for (index, child) in part.written_children().into_iter().enumerate() {
            self.note(local, child, if index == 0 { first } else { others });
        }
    }
}

/// Whether the engine works it out with no branch and no call, and so does that once for all its copies.
fn is_shared(value: &Expr) -> bool {
    use Builtin::{Add, Any, At, Contains, Difference, Equal, Holding, Intersection, Less, Not, Single, Size, Step};
    match &value.kind {
        ExprKind::Builtin(
            Add
            | Builtin::Subtract
            | Less
            | Equal
            | Not
            | Builtin::Union
            | Intersection
            | Difference
            | Size
            | Any
            | Contains
            | Single
            | Holding(_)
            | At(_)
            | Step
            | Builtin::Cell,
            arguments,
        ) => arguments.iter().all(is_shared),
        ExprKind::Tile(_) | ExprKind::Variable(_) => true,
        _ => is_atom(value),
    }
}

fn is_atom(value: &Expr) -> bool {
    is_literal(value) || matches!(value.kind, ExprKind::Constant(_) | ExprKind::Local(_))
}

fn replace(local: LocalId, value: &Expr, statement: &mut Statement) {
    PartMut::Statement(statement).rewrite_exprs(|expr| {
        if expr.is_local(local) {
            *expr = if is_atom(value) { Expr { span: expr.span, ..value.clone() } } else { value.clone() };
        }
    });
}

impl Rewriter {
    pub(super) fn drop_names(&mut self, block: &mut Vec<Statement>) {
        let mut effects: Vec<_> = block.iter().map(|statement| self.effects(Part::Statement(statement))).collect();
        for place in (0..block.len()).rev() {
            let ([.., last], rest) = block.split_at_mut(place + 1) else { unreachable!("the place is in the block") };
            let StatementKind::Let(local, value) = &last.kind else { continue };
            let (own, later) = (&effects[place], &effects[place + 1..]);
            let name = Resource::Local(*local);
            let first = later.iter().position(|later| later.reads.contains(&name) || later.writes.contains(&name));
            let changed = match first.map(|first| (first, &rest[first].kind)) {
                // A start that is only added to is a name for that start, and the total another.
                Some((first, StatementKind::Assign(assigned, _))) if assigned == local && is_literal(value) => {
                    replace(*local, value, &mut rest[first]);
                    if let StatementKind::Assign(_, total) = &rest[first].kind {
                        rest[first].kind = StatementKind::Let(*local, total.clone());
                    }
                    first..first + 1
                }
                _ if self.may_drop(*local, value, own, rest, later) => {
                    rest.iter_mut().for_each(|statement| replace(*local, value, statement));
                    0..rest.len()
                }
                _ => continue,
            };
            changed.for_each(|index| effects[place + 1 + index] = self.effects(Part::Statement(&rest[index])));
            block.remove(place);
            effects.remove(place);
            self.is_unsettled = true;
        }
    }

    fn may_drop(&self, local: LocalId, value: &Expr, own: &Effects, rest: &[Statement], later: &[Effects]) -> bool {
        let name = Resource::Local(local);
        if own.refuses || later.iter().any(|later| later.writes.contains(&name)) {
            return false;
        }
        let Some(last) = later.iter().rposition(|later| later.reads.contains(&name)) else { return !own.fails };
        // Any other statement works out its operands before it changes anything.
        let has_blocks = matches!(
            rest[last].kind,
            StatementKind::If(..) | StatementKind::For(..) | StatementKind::While(..) | StatementKind::Settle(_)
        );
        if later[..last + usize::from(has_blocks)].iter().any(|later| later.disturbs(own)) {
            return false;
        }
        if is_atom(value) {
            return true;
        }
        let mentions: Vec<_> = rest[..=last].iter().map(|statement| Mentions::of(local, statement)).collect();
        let is_cheap = match mentions.iter().map(|mentions| mentions.count).sum() {
            1 => own.size <= MOST_MOVED,
            _ => own.size <= MOST_COPIED && is_shared(value),
        };
        let is_in_loop = mentions.iter().any(|found| found.is_repeated || found.feeds_loop && value.ty != Type::Set)
            || rest[..last].iter().any(|statement| matches!(statement.kind, StatementKind::Choose(..)));
        let keeps_error = || {
            let reached = later.iter().position(|later| later.refuses || later.leaves()).unwrap_or(last).min(last);
            let asks = Part::Statement(&rest[reached]).asks(&self.script);
            mentions[..=reached].iter().any(|found| found.is_sure) && !asks
        };
        is_cheap && !is_in_loop && (!own.fails || keeps_error())
    }

    /// The one assignment of a loop's round, perhaps under an `if`, with values in place of the names before it.
    /// That may repeat some work, which a fold then more than saves.
    pub(super) fn without_names(&self, round: &[Statement]) -> Option<Statement> {
        let (last, names) = round.split_last()?;
        let mut last = match &last.kind {
            StatementKind::Assign(..) => last.clone(),
            StatementKind::If(filter, inner, no) if no.is_empty() => {
                let kind = StatementKind::If(filter.clone(), vec![self.without_names(inner)?], Vec::new());
                Statement { kind, span: last.span }
            }
            _ => return None,
        };
        for name in names.iter().rev() {
            let StatementKind::Let(local, value) = &name.kind else { return None };
            let (own, whole) = (self.effects(Part::Expr(value)), self.effects(Part::Statement(&last)));
            let mentions = Mentions::of(*local, &last);
            let is_cheap = !own.loops && !mentions.is_repeated && whole.size + mentions.count * own.size <= MOST_JOINED;
            let is_same = (mentions.is_sure || !own.fails) && !whole.writes.contains(&Resource::Local(*local));
            (is_cheap && is_same).then(|| replace(*local, value, &mut last))?;
        }
        Some(last)
    }
}
