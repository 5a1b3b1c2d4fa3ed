//! Finding hints that a script lacks: observe levels, propose, audit briefly, measure, choose, and audit at length.

mod candidate;
mod collection;
mod findings;
mod propose;
mod scales;
mod selection;
mod specimen;
mod summary;
mod variations;
mod vetting;
mod workshop;

pub(crate) use findings::{AuditReach, Saving};
pub use findings::{Suggestion, Suggestions};

use super::Lab;
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::solve::Options;
use propose::Proposer;
use scales::Scales;
use vetting::Vetting;
use workshop::{Showing, Workshop};

impl Lab {
    /// Proposes hints from the rules and from what happens in these levels, audits them, also on levels made for the
    /// purpose, and measures those that pass. None is proved, and none is used until it is pasted into the script.
    ///
    /// [`Options::time_limit`] is for the whole call, and [`Options::node_limit`] for each search and audit. After a
    /// limit or an interrupt, the result holds what had been found.
    ///
    /// ```
    /// use gridply::{Lab, Options, Puzzle};
    ///
    /// let rules = r#"
    ///     tile coin = "o"
    ///     move take(c in coin) { remove c }
    ///     goal none(coin)
    ///     level
    ///         |ooo
    ///         |ooo"#;
    /// let puzzle = Puzzle::compile("coins", rules)?;
    /// let found = Lab::new(&puzzle).suggest(puzzle.levels(), &Options::default())?;
    /// assert_eq!(found.passed[0].text, "bound coin_left = size(coin)");
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn suggest<'a>(
        &self,
        levels: impl IntoIterator<Item = &'a Level>,
        options: &Options,
    ) -> Result<Suggestions, Error> {
        self.suggest_showing(&Vec::from_iter(levels), options, &|_, work| work())
    }

    pub(crate) fn suggest_showing(
        &self,
        levels: &[&Level],
        options: &Options,
        showing: Showing,
    ) -> Result<Suggestions, Error> {
        options.hints(&self.puzzle.script)?;
        let first = levels.first().ok_or_else(|| Error::new(ErrorKind::Usage, "there is no level to learn from"))?;
        let shop = &Workshop::new(self, options, first, showing);
        let specimens = &collection::collect(shop, levels)?;
        if specimens.is_empty() {
            return Ok(Suggestions { stopped_by: shop.stopped_by(), ..Suggestions::default() });
        }

        let (vetting, mut proposer) = (Vetting { shop, specimens }, Proposer::new(shop, specimens));
        let mut candidates = shop.during(None, || proposer.candidates(&shop.stop.share(0.25)));
        vetting.screen(&mut candidates, &shop.stop.share(0.35));
        if let Some(joined) = proposer.join_reflections(&mut candidates) {
            candidates.insert(0, joined);
            vetting.screen(&mut candidates[..1], &shop.stop.share(0.1));
        }

        let hopeful = selection::without_tables(&candidates);
        let mut scales = Scales::new(shop, specimens, &candidates, &hopeful, &shop.stop.share(0.25))?;
        // Each round rules out a candidate, or is the last.
        let (chosen, were_joined) = loop {
            let stop = shop.stop.share(0.5);
            selection::select(&mut scales, &candidates, &stop);
            // A solution found late may beat a proof that was relied on early.
            let chosen = selection::select(&mut scales, &candidates, &stop);
            let were_joined = !chosen.is_empty()
                && vetting.confirm(&mut candidates, &chosen, &scales.solutions(), &shop.stop.share(0.7))?;
            if chosen.iter().all(|&place| candidates[place].has_passed()) {
                break (chosen, were_joined);
            } else if chosen.iter().all(|&place| candidates[place].stands()) {
                for &place in &chosen {
                    let candidate = &mut candidates[place];
                    candidate.doubt = candidate.passes.is_empty().then(|| summary::UNTESTED.into());
                }
            }
        };
        scales.lengthen(&candidates, &chosen, &shop.stop.share(0.5));
        let mut found = summary::findings(&mut scales, specimens, candidates, &chosen, were_joined);
        found.notes = summary::notes(&scales, specimens, levels.len());
        Ok(Suggestions { stopped_by: shop.stopped_by(), ..found })
    }
}
