use serde_json::{Value, json};

use super::Playground;
use crate::solve::{Options, Puzzle, cost_of};

fn ask(playground: &mut Playground, route: &str, request: Value) -> Value {
    let reply = playground.ask(route, request.to_string().as_bytes());
    serde_json::from_str(&reply.unwrap_or_else(|refusal| panic!("{route}: {refusal}"))).unwrap()
}

fn opened(script: &str, pack: Option<&str>) -> Playground {
    let mut playground = Playground::default();
    playground.ask("hold", pack.unwrap_or_default().as_bytes()).unwrap();
    ask(&mut playground, "open", json!({ "file": "a.puzzle", "script": script, "levels": pack.map(|_| "a.txt") }));
    playground
}

fn bundled(name: &str) -> &'static str {
    Puzzle::bundled_text(name).unwrap()
}

fn run_errand(front: &mut Playground, helper: &mut Playground, search: &Value) -> Value {
    let done = ask(helper, "errand", json!({ "level": 1, "search": search }));
    ask(front, "learn", json!({ "level": 1, "search": search, "findings": done["findings"] }));
    done
}

/// The start's id, the least and the most of its cost, and whether those meet.
fn start_value(front: &mut Playground) -> Value {
    ask(front, "news", json!({ "level": 1 }))["changes"]["values"][0].clone()
}

#[test]
fn errands_prove_what_one_search_proves() {
    for name in ["sokoban", "gem-prince", "snakebird", "puyo"] {
        let (mut front, mut helper) = (opened(bundled(name), None), opened(bundled(name), None));
        ask(&mut front, "visit", json!({ "level": 1 }));
        while start_value(&mut front)[3] == false {
            let agenda = ask(&mut front, "tend", json!({ "level": 1 }));
            let search = [&agenda["short"], &agenda["long"]].into_iter().find(|search| search.is_string());
            run_errand(&mut front, &mut helper, search.expect("an open start has an errand"));
        }
        let puzzle = Puzzle::bundled(name).unwrap();
        let solution = puzzle.solve(puzzle.levels().next().unwrap(), &Options::default()).unwrap();
        let cost = cost_of(solution.game.as_ref().unwrap(), solution.value.unwrap());
        assert_eq!(start_value(&mut front), json!([0, cost, cost, true]), "{name}");
    }
}

#[test]
fn the_figures_bring_their_optimal_lines() {
    let (mut front, mut helper) = (opened(bundled("sokoban"), None), opened(bundled("sokoban"), None));
    assert_eq!(run_errand(&mut front, &mut helper, &Value::Null)["figures"]["solutions"]["count"], "1");
    assert_eq!(start_value(&mut front), json!([0, 17, 17, true]));
    assert_eq!(ask(&mut front, "news", json!({ "level": 1 }))["changes"]["expansions"].as_array().unwrap().len(), 17);
}

#[test]
fn a_failed_errand_is_not_sent_again() {
    let mut front = opened(bundled("sokoban"), None);
    let search = ask(&mut front, "tend", json!({ "level": 1 }))["short"].clone();
    assert_eq!(ask(&mut front, "tend", json!({ "level": 1 }))["short"], search);
    ask(&mut front, "learn", json!({ "level": 1, "search": search, "findings": null }));
    let agenda = ask(&mut front, "tend", json!({ "level": 1 }));
    assert!(search.is_string() && agenda["short"] != search && agenda["long"].is_null(), "{agenda}");
}

#[test]
fn every_grid_of_every_bundled_level_reads_back_as_it_was_painted() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in Puzzle::bundled_names() {
        let mut playground = opened(bundled(name), None);
        for level in 1..=Puzzle::bundled(name).unwrap().levels().count() {
            let easel = ask(&mut playground, "easel", json!({ "level": level }));
            let (mut grids, glyphs) = (easel["grids"].clone(), easel["brushes"].as_array().unwrap().len());
            let (columns, rows) = (random.usize(1..5), random.usize(1..4));
            let mut cell = || match random.u8(..4) {
                0 => json!(random.usize(..glyphs)),
                1 if easel["has_outside"] == true => Value::Null,
                _ => json!(0),
            };
            let cells: Value = (0..columns * rows).map(|_| cell()).collect();
            let place = random.usize(..grids.as_array().unwrap().len());
            grids[place] = json!({ "name": grids[place]["name"], "columns": columns, "cells": cells });
            let mut request = grids[place].clone();
            request["level"] = level.into();
            let script = ask(&mut playground, "paint", request);
            let script = script.as_str().unwrap();
            assert_eq!(ask(&mut opened(script, None), "easel", json!({ "level": level }))["grids"], grids, "{script}");
        }
    }
}

#[test]
fn painting_changes_only_the_rows() {
    let script = |row: &str| {
        format!(
            "input aim: grid\ntile a = \"a\"\nmove m(c in a) {{ remove c }}\ngoal none(a)\n\
        level \"é\" # one\n\twith aim\n\t|aa\n\texpect solvable\n\t|{row}\n\texpect after \"r1c1\"\n\t|..\n# end\n"
        )
    };
    let request = json!({ "level": 1, "name": null, "columns": 1, "cells": [0, 1] });
    assert_eq!(ask(&mut opened(&script("a."), None), "paint", request), script(".\n\t|a"));
}

#[test]
fn a_pack_folds_into_the_script_with_its_titles_and_settings() {
    let pack = "Title: \"A\" {1} \\\n#####\n#@$.#\n#####\npushes = true\n\n#####\n#@$?#\n#####\n\n ####\n#@$.#\n####\n";
    let mut playground = opened(bundled("sokoban"), Some(pack));
    let original = Puzzle::bundled("sokoban").unwrap();
    let describe = |level: &crate::Level| (level.title.clone(), original.level_text(level).unwrap());
    let levels: Vec<_> =
        original.read_levels("a.txt", pack.as_bytes()).flatten().map(|level| describe(&level)).collect();
    let levels_of = |reply: Value| {
        let puzzle = Puzzle::compile("b.puzzle", reply["script"].as_str().unwrap()).unwrap();
        assert_eq!(reply["levels"], puzzle.levels().count());
        puzzle.levels().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(levels.len(), 2);
    let whole = ask(&mut playground, "fold", json!(1 << 20));
    let bytes = whole["script"].as_str().unwrap().len();
    assert_eq!(levels_of(whole), levels);
    assert_eq!(levels_of(ask(&mut playground, "fold", json!(bytes - 1))), levels[..1]);
    assert_eq!(levels_of(ask(&mut playground, "copy", json!({ "level": 3 }))).last(), levels.last());
}

#[test]
fn mistakes_are_placed_as_the_editor_counts() {
    let script = "puzzle \"😀é\"\ntile gem = \"o\"\nmove take(c in gem) { remove d }\ngoal none(gemm)\n";
    let request = json!({ "file": "a.puzzle", "script": script }).to_string();
    let refusal: Value =
        serde_json::from_str(&Playground::default().ask("open", request.as_bytes()).unwrap_err()).unwrap();
    let units: Vec<u16> = script.encode_utf16().collect();
    let marked = |mistake: &Value| {
        let [from, to] = [0, 1].map(|end| mistake["span"][end].as_u64().unwrap() as usize);
        String::from_utf16(&units[from..to]).unwrap()
    };
    assert_eq!(refusal["mistakes"].as_array().unwrap().iter().map(marked).collect::<Vec<_>>(), ["d", "gemm"]);
}

#[test]
fn bad_requests_are_refused() {
    assert!(Playground::default().ask("news", b"{}").unwrap_err().contains("no script is open"));
    let mut playground = opened(bundled("sokoban"), None);
    let requests = [
        ("nothing", json!({})),
        ("easel", json!({ "level": 99 })),
        ("errand", json!({ "level": 1, "search": "{\"state\":[1],\"effort\":9}" })),
        ("paint", json!({ "level": 0, "columns": 1, "cells": [0] })),
        ("paint", json!({ "level": 1, "columns": 0, "cells": [] })),
        ("paint", json!({ "level": 1, "columns": 1, "cells": [999] })),
    ];
    for (route, request) in requests {
        assert!(playground.ask(route, request.to_string().as_bytes()).is_err(), "{route} {request}");
    }
}
