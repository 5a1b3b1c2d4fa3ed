//! Tests of the parser and the checker together, through `compile`.

mod diagnostics;
mod limits;
mod names;
mod outline;
mod recovery;
mod shapes;

use super::{Script, compile};

/// Three lines that declare a little of everything.
const PRELUDE: &str = "layer floor; fixed tile wall = \"#\"; tile gem = \"1\"..\"3\"; tile box = \"$\"\n\
    tile mark = \"x\" on floor; param least = 2; var count: int 0..9 = 0\n\
    move take(c in cells(gem)) { remove c }\n";

fn compiled(text: &str) -> Script {
    compile("test.puzzle", text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> String {
    compile("test.puzzle", text, &[]).err().unwrap_or_else(|| panic!("this compiles:\n{text:.500}")).to_string()
}

fn bundled() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "puzzle"));
    paths.sort();
    assert!(paths.len() >= 17);
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn bundled_scripts_compile_however_they_are_saved() {
    for text in bundled() {
        let pictures = |script: Script| script.levels.into_iter().map(|own| own.level.picture).collect::<Vec<_>>();
        let plain = pictures(compiled(&text));
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "  \n"),
            format!("\u{feff}{text}"),
            format!("\n\n{text}\n\n"),
            text.trim_end_matches('\n').to_owned(),
        ];
        for form in forms {
            assert_eq!(pictures(compiled(&form)), plain, "{form}");
        }
    }
}

#[test]
fn a_damaged_script_compiles_or_gets_a_short_placed_error() {
    let mut random = fastrand::Rng::with_seed(7);
    let scripts = bundled();
    let pieces = |text: &'_ str| -> Vec<String> {
        text.split_inclusive(|character: char| !character.is_alphanumeric()).map(str::to_owned).collect()
    };
    let mut pool: Vec<String> = scripts.iter().flat_map(|text| pieces(text)).collect();
    pool.extend(["é", "\"", "\\", "\r", "\0", "[]", "宝", "\n|", "_ ", "\t"].repeat(40).into_iter().map(str::to_owned));
    let mut refused = 0;
    for _ in 0..3000 {
        let mut words = pieces(&scripts[random.usize(..scripts.len())]);
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..words.len()), pool[random.usize(..pool.len())].clone());
            match random.u8(..8) {
                0 => words.truncate(at + 1),
                1 | 2 => words[at].clear(),
                3 | 4 => words.insert(at, other),
                _ => words[at] = other,
            }
        }
        if let Err(error) = compile("test.puzzle", &words.concat(), &[]) {
            let message = error.to_string();
            assert!(message.contains(&format!("test.puzzle:{}", error.line().unwrap())), "{message}");
            assert!(message.starts_with("error: ") && message.len() < 2000, "{message}");
            assert!(!message.contains("expected , "), "{message}");
            refused += 1;
        }
    }
    assert!(refused > 1000);
}
