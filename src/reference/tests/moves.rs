use super::{drawn, listed, load, play, try_load};
use crate::model::Stop;
use crate::reference::{Game, GameStatus, Move, Reading};

fn moves(game: &Game) -> Vec<Move> {
    game.moves(&game.start, &Stop::default()).unwrap()
}

#[test]
fn moves_come_by_declaration_then_by_choice() {
    let game = load("move push(c in cells(gem), d in orthogonal) { shift c, d }\nmove sweep { remove gem }", "a./.b");
    assert_eq!(listed(&game), "push:r1c1:down push:r1c1:right push:r2c2:up push:r2c2:left sweep");
    assert_eq!(listed(&load("move take(g in groups(gem, orthogonal)) { remove g }", ".a/ba")), "r1c2 r2c1");
}

#[test]
fn each_choice_starts_from_what_came_before_it() {
    let script = "move go {
            var total = 1
            remove gem
            score 10
            choose x in 1..3
            total += x
            put rock at cell(1, x)
            score total
        }
        maximize score";
    let game = load(script, "a..");
    let found: Vec<_> =
        moves(&game).iter().map(|found| format!("{} {}", drawn(&game, &found.state), found.gain)).collect();
    assert_eq!(found, ["o.. 12", ".o. 13", "..o 14"]);
}

#[test]
fn within_counts_the_moves_left() {
    let game = load("move take(c in cells(gem)) { remove c }\ngoal none(gem)\nminimize moves within 1", "ab");
    let state = play(&game, "r1c1").unwrap();
    assert_eq!((game.start.moves_left, state.moves_left), (Some(1), Some(0)));
    assert_eq!(game.moves(&state, &Stop::default()).unwrap(), []);
    assert_eq!(game.status(&state, &Stop::default()).unwrap(), GameStatus::Open);
}

#[test]
fn loss_is_tested_before_the_goal() {
    for (board, status) in [("ao", GameStatus::Lost), ("a.", GameStatus::Won), ("..", GameStatus::Open)] {
        let game = load("move go { remove board }\ngoal any(gem)\nloss any(rock)", board);
        assert_eq!(game.status(&game.start, &Stop::default()).unwrap(), status);
    }
}

#[test]
fn the_bonus_and_the_answer_read_the_state() {
    let game = load("move go { remove gem }\nmaximize score\nbonus -size(gem)\nanswer \"{solved} {value}\"", "ab");
    let stop = Stop::default();
    assert_eq!((game.bonus(&game.start, &stop).unwrap(), moves(&game)[0].gain), (-2, 0));
    assert_eq!(game.answer(Some(5), &stop).unwrap().unwrap(), "true 5");
    assert_eq!(game.answer(None, &stop).unwrap().unwrap(), "false 0");
}

#[test]
fn find_move_takes_the_first_of_the_best() {
    for (gain, objective, wanted) in [("cost", "minimize cost", "2"), ("score", "maximize score", "3")] {
        let game = load(&format!("move go(i in 1..5) {{ remove gem\n {gain} [2, 1, 3, 1, 3][i] }}\n{objective}"), "a");
        let find = |next| game.find_move(&game.start, next, &Stop::default()).unwrap();
        let next = play(&game, "1").unwrap();
        assert_eq!(game.notation(&find(&next).unwrap()), wanted);
        assert_eq!(find(&game.start), None);
    }
}

#[test]
fn a_set_is_read_as_any_of_its_cells() {
    let game = load("move take(g in groups(gem, orthogonal)) { remove g }", "a..........b/aa.........b");
    assert_eq!(drawn(&game, &play(&game, " ,R2C2").unwrap()), "...........b/...........b");
    assert_eq!(drawn(&game, &play(&game, "r1c12").unwrap()), "a.........../aa..........");
    assert_eq!(drawn(&game, &play(&game, "r2c12r2c1,").unwrap()), "............/............");
    assert_eq!(play(&game, "r1c11 r1c1").unwrap_err(), "`r1c11` is not a legal move; here you can play r1c1 r1c12");
}

#[test]
fn moves_run_together_but_numbers_are_not_cut() {
    let game = load("move step(d in orthogonal) { notation initial(d)\n shift rock, d }", "o../...");
    assert_eq!(drawn(&game, &play(&game, "rrd l").unwrap()), ".../.o.");

    let game = load("move slide(n in 1..2) { notation \"A+{n}\"\n for i in 1..n { shift rock, right } }", "o....");
    assert_eq!(drawn(&game, &play(&game, "A+1A+2").unwrap()), "...o.");
    assert!(play(&game, "A+12").unwrap_err().starts_with("`A+12` is not a legal move"));

    let take = "move take(c in colours(piece)) { remove c }";
    let game = try_load(&format!("tile piece = \"1\"..\"9\"\n{take}"), "123", &[]).unwrap();
    assert_eq!(drawn(&game, &play(&game, "12").unwrap()), "..3");
    let game = try_load(&format!("tile piece = \"1\"..\"20\"\n{take}"), "1 2 3", &[]).unwrap();
    assert!(play(&game, "12").unwrap_err().starts_with("`12` is not a legal move"));
}

#[test]
fn the_longest_spelling_wins_even_when_it_is_refused() {
    let script = "move u { shift rock, up }\nmove l { shift rock, left }\nmove ul { require none(wall)\n remove rock }";
    let game = load(script, "../.o");
    assert_eq!(drawn(&game, &play(&game, "ul").unwrap()), "../..");
    let game = load(script, "..#/.o.");
    let reason = "`ul` is refused by `require none(wall)` at test.puzzle:4: the condition does not hold";
    assert_eq!(play(&game, "ul").unwrap_err(), reason);
    assert_eq!(drawn(&game, &play(&game, "u l").unwrap()), "o.#/...");
}

#[test]
fn different_moves_with_one_spelling_are_not_guessed_at() {
    let game = load("move take(c in cells(gem)) { notation at(c)\n remove c }", "aab");
    assert_eq!(play(&game, "a").unwrap_err(), "`a` is ambiguous: the script writes several moves that way");
    assert_eq!(drawn(&game, &play(&game, "b").unwrap()), "aa.");
}

#[test]
fn a_blank_notation_gives_way_to_the_choices() {
    assert_eq!(listed(&load("move take(c in cells(gem)) { notation \" \"\n remove c }", "a")), "r1c1");
}

#[test]
fn a_trace_shows_each_change_up_to_a_refusal() {
    let script = "move take(c in cells(gem)) {
        remove c
        settle {
            fall gem right
            remove runs(gem, 2)
        }
        require any(gem)
    }";
    let (game, stop) = (load(script, "aba"), Stop::default());
    let Reading::Illegal(refusal) = game.read_move(&game.start, "r1c2", &stop).unwrap() else { panic!("legal") };
    assert!(refusal.reason.contains("`require any(gem)`"), "{}", refusal.reason);
    let (rule, choices) = refusal.attempt.unwrap();
    let steps = game.trace(&game.start, rule, &choices, &stop).unwrap();
    let steps: Vec<_> = steps.iter().map(|step| (game.script_text(step.span), drawn(&game, &step.state))).collect();
    let wanted = [("remove c", "a.a"), ("fall gem right", ".aa"), ("remove runs(gem, 2)", "...")];
    assert_eq!(steps, wanted.map(|(statement, board)| (statement, board.to_owned())));
}

#[test]
fn a_long_trace_is_cut_but_ends_on_the_last_state() {
    let game = load("var n: int 0..9000 = 0\nmove go { while n < 9000 { n += 1 } }", ".");
    let found = &moves(&game)[0];
    let steps = game.trace(&game.start, found.rule, &found.choices, &Stop::default()).unwrap();
    assert_eq!((steps.len(), &steps.last().unwrap().state), (2000, &found.state));
}
