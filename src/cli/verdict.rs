//! A result in one line, for people.

use super::style::{Style, Tone};
use crate::ir::Objective;
use crate::solve::{Solution, Status, amount, limit_name, plural, printable};

pub(super) fn tone(status: Status) -> Tone {
    match status {
        Status::Optimal => Tone::Good,
        Status::Unsolvable => Tone::Bad,
        Status::Found | Status::Unknown => Tone::Doubtful,
    }
}

pub(super) fn verdict(
    style: &Style,
    objective: Objective,
    within: Option<u32>,
    of_all: bool,
    solution: &Solution,
) -> String {
    let within = within.map(|moves| format!(" within {}", plural(moves, "move"))).unwrap_or_default();
    let mut parts = vec![match (solution.value, solution.status) {
        // Solutions of one value may differ in length.
        (Some(value), _) if objective == Objective::FewestMoves || of_all => amount(objective, value),
        (Some(value), _) => format!("{} in {}", amount(objective, value), plural(solution.moves.len(), "move")),
        (None, Status::Unsolvable) => format!("there is no solution{within}"),
        (None, _) => "no solution so far".into(),
    }];
    parts.extend(solution.reason.as_deref().map(|reason| printable(reason).into_owned()));
    if let Some(part) = &solution.part {
        let progress = match (part.finished, solution.value) {
            (true, Some(_)) => "is finished, and holds none better",
            (true, None) => "is finished, and holds none",
            (false, _) => "is unfinished",
        };
        parts.push(format!("part {}/{} {progress}", part.number, part.of));
    }
    if !solution.status.is_proved() {
        let side = if objective == Objective::BestScore { "at most" } else { "at least" };
        parts.extend(solution.bound.map(|bound| format!("the optimum is {side} {bound}")));
        parts.extend(solution.stopped_by.map(|reason| format!("stopped by {}", limit_name(reason))));
    }
    format!("{}: {}\n", style.tone(tone(solution.status), solution.status.name()), parts.join("; "))
}
