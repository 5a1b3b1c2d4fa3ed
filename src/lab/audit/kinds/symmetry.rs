//! `symmetry` hints. An image may be a state that the level never reaches, so the images get a region of their own.

use crate::engine::Engine;
use crate::ir::{ColourId, HintId, Tile};
use crate::lab::audit::region::Region;
use crate::lab::audit::trial::{Fault, Inquiry, Trial};
use crate::model::Halt;
use crate::reference::State;
use crate::solve::Session;
use crate::space::Interval;

type StateMap<'a> = Box<dyn Fn(&State) -> State + 'a>;
/// Reorders some colours, given also the order in which they appear.
type Reordering = fn(&mut [ColourId], &[ColourId]);

/// The maps that a hint declares, as far as the level allows them.
pub(in crate::lab::audit) fn maps(engine: &Engine, hint: HintId) -> Vec<StateMap<'_>> {
    let game = engine.game();
    let mut maps: Vec<StateMap> = Vec::new();
    for images in engine.permutations(hint) {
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

pub(super) fn test(inquiry: &mut Inquiry, hint: HintId) -> Result<(), Halt> {
    let (trial, session) = (inquiry.trial, inquiry.trial.session.with_hints(&[hint]));
    let maps = maps(&session.engine, hint);
    let (subjects, unsettled): (Vec<_>, Vec<_>) = trial.subjects.iter().partition(|&&id| trial.is_exact(id));
    inquiry.suspects = unsettled;
    let room =
        if trial.region.is_closed { trial.room.max(2 * trial.graph().len()) } else { trial.room + 2 * subjects.len() };
    // By subject: how many images had the same value, and whether one did not.
    let mut tallies = vec![(0, false); subjects.len()];
    for map in &maps {
        let images = match Region::explore(&session, subjects.iter().map(|&id| map(&trial.state(id))), room) {
            Err(Halt::Failed(error)) => {
                let Fault { reason, .. } = Fault::raised(&error);
                let reason = format!("the rules fail on the image of this board or of a later one: {reason}");
                inquiry.verdict.exhaustive = false;
                inquiry.accuse(subjects[0], || Fault::new(None, reason));
                return Ok(());
            }
            images => images?.graph,
        };
        for (&id, (equal, failed)) in subjects.iter().zip(&mut tallies).filter(|(_, (_, failed))| !failed) {
            session.stop.check()?;
            let image = map(&trial.state(id));
            let Some(value) = session.find(&images, &image).map(|found| images.value(found)) else { continue };
            *equal += usize::from(value == trial.graph().value(id));
            if let Some(fault) = difference(trial, trial.graph().value(id), value, image) {
                *failed = true;
                inquiry.accuse(id, || fault);
            }
        }
    }
    for (equal, _) in tallies.into_iter().filter(|(_, failed)| !failed) {
        inquiry.verdict.exhaustive &= equal == maps.len();
        if equal > 0 {
            inquiry.verdict.count(true, true);
        }
    }
    Ok(())
}

/// Searches from each image of a state whose value is `known`, if `hint` is a symmetry. `guided` has the other hints,
/// which need not hold for an image: they may find its solutions, but only a search without them proves anything.
pub(in crate::lab::audit) fn compare(
    trial: Trial,
    hint: HintId,
    guided: &Session,
    state: &State,
    known: Interval,
    search: &mut dyn FnMut(&Session, &State) -> Option<Interval>,
) -> Option<Fault> {
    maps(&trial.session.engine, hint).iter().map(|map| map(state)).filter(|image| image != state).find_map(|image| {
        let (proved, found) = (search(trial.session, &image)?, search(guided, &image)?);
        difference(trial, known, Interval { least: proved.least, most: proved.most.min(found.most) }, image)
    })
}

fn difference(trial: Trial, own: Interval, of_image: Interval, image: State) -> Option<Fault> {
    let (claimed, value, qualifiers) = if of_image.most < own.least {
        (of_image.most, own.least, ["or better", "at best"])
    } else if own.most < of_image.least {
        (of_image.least, own.most, ["at best", "or better"])
    } else {
        return None;
    };
    let worth = |cost, interval: Interval, qualifier| match interval.is_exact() {
        true => trial.worth(cost),
        false => format!("{} {qualifier}", trial.worth(cost)),
    };
    let (there, here) = (worth(claimed, of_image, qualifiers[0]), worth(value, own, qualifiers[1]));
    let reason = format!("its image has {there}, but the board itself has {here}");
    Some(Fault { claimed: Some(claimed), reason, image: Some(image.into()) })
}
