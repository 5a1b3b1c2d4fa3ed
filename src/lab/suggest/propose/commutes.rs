//! Moves whose order does not matter: always, or when their choices lie apart.

use super::Proposer;
use crate::ir::{ExprKind, HintKind, Part, Rule, Statement, StatementKind, Type};
use crate::lab::suggest::candidate::CandidateHint;

const MOST_RULES: usize = 4;
/// The most choices of a move that a condition names.
const MOST_CHOICES: usize = 3;

/// A condition on two moves, with the first word of its hint's name and the end of its claim.
struct Separation {
    name: &'static str,
    condition: String,
    when: &'static str,
}

impl Proposer<'_> {
    pub(super) fn commutes(&mut self) -> Vec<CandidateHint> {
        let (rules, mut all) = (&self.script.rules[..self.script.rules.len().min(MOST_RULES)], Vec::new());
        for (place, first) in rules.iter().enumerate() {
            for second in &rules[place..] {
                let names = [self.locals(["a", "a2", "a3"]), self.locals(["b", "b2", "b3"])];
                let (named, separations) = self.separations([first, second], &names);
                let moves = match first.name == second.name {
                    true => format!("Two `{}` moves", first.name),
                    false => format!("`{}` and `{}`", first.name, second.name),
                };
                for (turn, Separation { name, mut condition, when }) in separations.into_iter().enumerate() {
                    let pattern = |side: usize, rule: &Rule| {
                        let count = if turn == 0 { rule.choices.len().min(1) } else { named[side] };
                        format!("{}({})", rule.name, names[side][..count].join(", "))
                    };
                    let mut needs = String::new();
                    if let Some(resting) = self.at_rest().filter(|_| turn > 0) {
                        let constant = self.fresh(&format!("at_rest_for_{name}"));
                        (needs, condition) =
                            (format!("let {constant} = {resting}\n"), format!("{constant} and {condition}"));
                    }
                    let body = format!("{}, {}: {condition}", pattern(0, first), pattern(1, second));
                    let claim = format!("{moves} can be made in either order{when}.");
                    let hint = self.hint(HintKind::Commute, &format!("{}_{name}", first.name), &needs, &body, claim);
                    all.push(CandidateHint { is_long_shot: turn > 0, ..hint });
                }
            }
        }
        all
    }

    /// How many choices of each move the conditions need, and the conditions, of which the first is `true`.
    fn separations(&self, rules: [&Rule; 2], names: &[[String; MOST_CHOICES]; 2]) -> ([usize; 2], Vec<Separation>) {
        let of_type = |side: usize, wanted: &[Type]| {
            let choices = rules[side].choices.iter().take(MOST_CHOICES).enumerate();
            Vec::from_iter(
                choices.filter(|(_, id)| wanted.contains(&self.script.locals[id.index()].ty)).map(|(at, _)| at),
            )
        };
        let separation = |name, condition, when| Separation { name, condition, when };
        let mut all = vec![separation("any_order", "true".into(), "")];
        let places = [0, 1].map(|side| of_type(side, &[Type::Cell, Type::Set]));
        let numbers = [0, 1].map(|side| of_type(side, &[Type::Int]));
        if let (Some(&first), Some(&second)) = (places[0].first(), places[1].first()) {
            let (a, b) = (&names[0][first], &names[1][second]);
            let near = format!("{a} + neighbours({a}, around)");
            all.extend([
                separation("apart", format!("none(({near}) & {b})"), " if they do not touch"),
                separation(
                    "columns_apart",
                    format!("none(columns_of({near}) & {b})"),
                    " if a column lies between them",
                ),
                separation("rows_apart", format!("none(rows_of({near}) & {b})"), " if a row lies between them"),
                separation(
                    "far_apart",
                    format!("distance({a}, {b}, board, orthogonal) > 4"),
                    " if they are over four steps apart",
                ),
            ]);
            return ([first + 1, second + 1], all);
        }
        if let (Some(&first), Some(&second)) = (numbers[0].last(), numbers[1].last()) {
            let pairs = numbers[0].iter().flat_map(|&a| numbers[1].iter().map(move |&b| (a, b)));
            let unequal = Vec::from_iter(pairs.map(|(a, b)| format!("{} != {}", names[0][a], names[1][b])));
            all.push(separation("distinct", unequal.join(" and "), " if they share no number"));
            return ([first + 1, second + 1], all);
        }
        ([0, 0], all)
    }

    /// Whether a level starts with nothing about to fall, if anything ever does. Otherwise the first move changes cells
    /// however far away.
    fn at_rest(&self) -> Option<String> {
        let mut conditions = Vec::new();
        for root in self.moves() {
            root.walk(self.script, &mut |part| {
                if let Part::Statement(Statement { kind: StatementKind::Fall { tile, direction }, .. }) = part
                    && let ExprKind::Direction(direction) = direction.kind
                {
                    let (tile, direction) = (&self.tile(*tile).name, &self.script.directions[direction.index()].name);
                    let condition = format!("none(next({tile}, {direction}) & empty)");
                    conditions.extend((!conditions.contains(&condition)).then_some(condition));
                }
                true
            });
        }
        (!conditions.is_empty()).then(|| conditions.join(" and "))
    }
}
