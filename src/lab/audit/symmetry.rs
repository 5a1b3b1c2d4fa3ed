//! `symmetry` hints. An image may be a state that the level never reaches, so the images get a space of their own.

use super::region::Region;
use super::trial::{Fault, Trial};
use super::verdict::Verdict;
use crate::engine::Engine;
use crate::ir::{ColourId, HintId, Tile};
use crate::model::Halt;
use crate::reference::State;

type StateMap<'a> = Box<dyn Fn(&State) -> State + 'a>;
/// Reorders some colours, given also the order in which they appear.
type Reordering = fn(&mut [ColourId], &[ColourId]);

/// The maps that a hint declares, as far as the level allows them.
pub(super) fn maps(engine: &Engine, hint: HintId) -> Vec<StateMap<'_>> {
    let game = engine.game();
    let mut maps: Vec<StateMap> = Vec::new();
    for (_, images) in engine.transforms(&[hint]) {
        maps.push(Box::new(move |state| game.transformed(state, &images)));
    }
    for (_, tile) in game.interchangeable(&[hint]) {
        let tile = &game.script.tiles[tile.index()];
        // A swap and a rotation generate every exchange. The order of appearance joins all states of one class.
        let reorderings: [Reordering; 3] = [
            |colours, _| colours.swap(0, 1),
            |colours, _| colours.rotate_left(1),
            |colours, as_they_appear| colours.copy_from_slice(as_they_appear),
        ];
        for reorder in reorderings {
            maps.push(Box::new(move |state| {
                let as_they_appear = appearing(tile, [state, &game.start]);
                let mut images = as_they_appear.clone();
                images.sort_unstable();
                let mut colours = images.clone();
                if colours.len() > 1 {
                    reorder(&mut colours, &as_they_appear);
                }
                game.recoloured(state, &colours.into_iter().zip(images).collect::<Vec<_>>())
            }));
        }
    }
    maps
}

/// The tile's colours in these states, in order of appearance.
fn appearing(tile: &Tile, states: [&State; 2]) -> Vec<ColourId> {
    let mut colours = Vec::new();
    for colour in states.iter().flat_map(|state| &state.layers[tile.layer.index()]) {
        if tile.colours.contains(colour) && !colours.contains(colour) {
            colours.push(*colour);
        }
    }
    colours
}

pub(super) fn test(trial: &Trial, verdict: &mut Verdict, hint: HintId) -> Result<(), Halt> {
    let session = trial.session.with_hints(&[hint]);
    let maps = maps(&session.engine, hint);
    // By subject: how many images had the same value, and whether one did not.
    let mut tallies = vec![(0, false); trial.subjects.len()];
    for map in &maps {
        let roots = trial.subjects.iter().map(|&id| map(&trial.state(id)));
        let images = match Region::explore(&session, roots, trial.room.max(2 * trial.graph.len())) {
            Err(Halt::Failed(error)) => {
                let Fault { reason, .. } = Fault::raised(&error);
                let reason = format!("the rules fail on the image of this board or of a later one: {reason}");
                verdict.count(true);
                verdict.exhaustive = false;
                trial.accuse(verdict, trial.subjects[0], || Fault::new(None, reason));
                return Ok(());
            }
            images => images?,
        };
        for (&id, (equal, failed)) in trial.subjects.iter().zip(&mut tallies).filter(|(_, (_, failed))| !failed) {
            session.stop.check()?;
            let (image, value) = (map(&trial.state(id)), trial.most(id));
            let found = session.find(&images.graph, &image).map(|found| images.graph.value(found));
            let Some(claimed) = found.filter(|value| value.is_exact()).map(|value| value.most) else { continue };
            *equal += usize::from(claimed == value);
            if claimed != value {
                *failed = true;
                verdict.count(true);
                trial.accuse(verdict, id, || {
                    let reason = format!(
                        "its image has {}, but the board itself has {}",
                        trial.worth(claimed),
                        trial.worth(value)
                    );
                    Fault { claimed: Some(claimed), reason, image: Some(image) }
                });
            }
        }
    }
    for (equal, _) in tallies.into_iter().filter(|(_, failed)| !failed) {
        verdict.exhaustive &= equal == maps.len();
        if equal > 0 {
            verdict.count(true);
        }
    }
    Ok(())
}
