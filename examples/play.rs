//! Plays a level move by move, and says what each legal move would be worth: `cargo run --example play`.

use std::collections::HashSet;

use gridply::{Error, Options, Puzzle};

fn main() -> Result<(), Error> {
    let (puzzle, options) = (Puzzle::bundled("sokoban")?, Options::default());
    let level = puzzle.levels().next().expect("every bundled script has levels");
    let mut state = puzzle.start(level, &options)?;
    #[allow(clippy::mutable_key_type, reason = "a state hashes by its contents, which never change")]
    let mut seen = HashSet::new();

    while !state.is_solved()? {
        println!("{}", state.board().join("\n"));
        let mut winning = Vec::new();
        for legal in state.moves()? {
            match legal.state.solve(&options)?.value {
                Some(rest) => {
                    println!("  {} wins in {}", legal.notation, legal.value + rest);
                    winning.push((legal.value + rest, legal.notation));
                }
                None => println!("  {} loses", legal.notation),
            }
            seen.insert(legal.state);
        }
        let Some((_, best)) = winning.into_iter().min() else { break };
        println!("playing {best}\n");
        state = state.play(&best)?;
    }
    println!("{}\n{} different states were looked at", state.board().join("\n"), seen.len());
    Ok(())
}
