//! The moves that a program skips because they commute. The reference model skips none, so the claim is evaluated here.

use fastrand::Rng;

use crate::engine::Engine;
use crate::ir::MovePattern;
use crate::model::{Head, NodeView, Nodes, Outcome, Problem, Purpose, Request, Stop};
use crate::reference::{Move, State, Value};

/// The move that leads from `state` to `child`, if only one does.
fn only_move(engine: &Engine, state: &State, child: NodeView) -> Option<Move> {
    let mut moves = engine.game().moves(state, &Stop::default()).ok()?;
    moves.retain(|made| engine.encode(&made.state) == child.state());
    moves.pop().filter(|_| moves.is_empty())
}

fn is_claimed(engine: &Engine, state: &State, earlier: &Move, later: &Move) -> bool {
    let game = engine.game();
    game.script.select(engine.hints()).commutes().any(|(_, first, second, condition)| {
        let holds = |pairs: [(&MovePattern, &Move); 2]| {
            let bindings =
                pairs.iter().flat_map(|(pattern, made)| pattern.bindings.iter().copied().zip(made.choices.clone()));
            pairs.iter().all(|(pattern, made)| pattern.rule == made.rule)
                && game.evaluate(condition, state, &bindings.collect::<Vec<_>>(), &Stop::default()).unwrap()
                    == Value::Bool(true)
        };
        holds([(first, earlier), (second, later)])
            || first.rule != second.rule && holds([(second, earlier), (first, later)])
    })
}

/// After a random move from `state`, exactly the claimed moves of higher order must be skipped. Returns how many were,
/// or `None` if that cannot be told. The engine has no hints but `commute`.
pub(super) fn assert_skips_as_claimed(engine: &Engine, state: &State, rng: &mut Rng) -> Option<usize> {
    let (stop, mut nodes) = (Stop::default(), Nodes::new(engine.traits()));
    let (mut model, declined) = (engine.model(Purpose::Proof, &stop), super::DECLINED.get());
    let mut children = |nodes: &mut Nodes, node, commute| {
        let first = nodes.len();
        let expansion = model.expand(nodes, Request { commute, ..Request::all(node) }).ok()?;
        (super::DECLINED.get() == declined).then_some((first..nodes.len(), expansion.commuted))
    };
    nodes.push(Head::new(0, 0, Outcome::Open), &engine.encode(state));
    let middle =
        rng.choice(children(&mut nodes, 0, false)?.0).filter(|&node| nodes.get(node).outcome() == Outcome::Open)?;
    let earlier = only_move(engine, state, nodes.get(middle))?;
    let ((all, _), (kept, commuted)) = (children(&mut nodes, middle, false)?, children(&mut nodes, middle, true)?);
    assert!(kept.len() == all.len() || kept.len() < all.len() && commuted);
    let mut skipped = 0;
    for child in all.map(|index| nodes.get(index)).take(8) {
        let Some(later) = only_move(engine, &earlier.state, child) else { continue };
        let is_skipped = kept.clone().all(|index| nodes.get(index).state() != child.state());
        let is_due = child.order() > nodes.get(middle).order() && is_claimed(engine, state, &earlier, &later);
        assert_eq!(is_skipped, is_due, "{}", engine.game().script.sources[0].text);
        skipped += usize::from(is_skipped);
    }
    Some(skipped)
}
