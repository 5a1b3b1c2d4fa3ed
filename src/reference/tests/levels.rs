use super::{IDLE, TILES, drawn, load, play, reload, try_load};
use crate::diagnostic::{Error, ErrorKind};
use crate::model::Stop;
use crate::reference::Game;

fn with(declarations: &str, overrides: &[(&str, &str)]) -> Result<Game, Error> {
    try_load(&format!("{TILES}\n{declarations}\n{IDLE}"), "a./o?", overrides)
}

#[test]
fn settings_are_read_by_type() {
    for (ty, given, wanted) in [
        ("int", " -12 ", "-12"),
        ("bool", "1", "true"),
        ("bool", "False", "false"),
        ("cell", "R2C1", "r2c1"),
        ("cell", "nowhere", "nowhere"),
        ("set", "r2c1, r1c2", "r1c2+r2c1"),
        ("set", "", "nothing"),
        ("direction", "up_left", "up_left"),
        ("colour", "B", "b"),
        ("colour", "rock", "o"),
        ("colour", ".", "empty"),
        ("colour on floor", "_", "_"),
        ("list of int", "1, 2 3", "1 2 3"),
        ("list of colour", "ab, c.o", "a b c empty o"),
        ("list of set", "r1c1+r1c2 nothing", "r1c1+r1c2 nothing"),
        ("list of cell", "", "[]"),
        ("text", "two words", "two words"),
        ("grid", "a_/.A", "a_/.A"),
    ] {
        let read = |text| with(&format!("input x: {ty}"), &[("x", text)]).unwrap_or_else(|error| panic!("{error}"));
        let game = read(given);
        assert_eq!(game.setting_text(&game.constants[0]), wanted);
        assert_eq!(read(wanted).constants, game.constants, "{wanted}");
    }
}

#[test]
fn bad_settings_are_refused() {
    for (declaration, name, given, reason) in [
        ("param x = 1", "x", "2147483648", "`2147483648` is not an integer from -2147483647 to 2147483647"),
        ("param x = true", "x", "2", "`2` is not `true` or `false`"),
        ("input x: cell", "x", "r2c2", "`r2c2` is not a cell of this board, written like `r2c5`"),
        ("input x: set", "x", "r1c1 r0c1", "`r0c1` is not a cell of this board, written like `r2c5`"),
        ("input x: direction", "x", "north", "`north` is not a direction, such as `up`"),
        ("input x: list of colour", "x", "a_", "`_` is not the glyph of a tile on the layer `main`"),
        ("var x: int 0..3 = 0", "x", "4", "4 is outside the range of `x`, 0..3"),
        ("minimize moves within 3", "moves_left", "-1", "the limit on moves cannot be negative, but is -1"),
        ("", "floor", "_", "the picture must have the board's 2 rows and 2 columns"),
        ("", "floor", "a./..", "the picture shows a tile of another layer"),
        ("", "floor", "../._", "the picture shows a tile outside the board"),
    ] {
        let error = with(declaration, &[(name, given)]).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Usage, &*format!("cannot set `{name}`: {reason}")));
    }
}

#[test]
fn an_unknown_override_gets_a_suggestion() {
    let error = with("param least = 3\nlet most = 4", &[("laest", "2")]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
    assert!(error.to_string().contains("did you mean `least`?"), "{error}");
    assert!(with("let most = 4", &[("most", "2")]).is_err());
    assert!(with("", &[("moves_left", "2")]).is_err());
}

#[test]
fn an_invalid_level_is_named_by_its_file_and_line() {
    for (declaration, message) in [
        ("input queue: list of colour", "the level does not give the input `queue`"),
        ("require size(gem) == 2 else \"{size(gem)} gem\"", "1 gem"),
        ("require any(wall)", "the level does not meet the condition `any(wall)`"),
        (
            "start { shift gem, up }",
            "the level is refused by `shift gem, up` at test.puzzle:2: a tile has no cell to go to",
        ),
    ] {
        let error = with(declaration, &[]).unwrap_err();
        let found = (error.kind(), error.file(), error.line(), error.message());
        assert_eq!(found, (ErrorKind::Input, Some("levels.txt"), Some(7), message));
    }
}

#[test]
fn an_override_wins_over_the_level() {
    let game = load(&format!("param n = 1\n{IDLE}"), "a");
    let value = |text, overrides| reload(&game, text, overrides).map(|game| game.constants[0].int());
    let overrides = [("n".into(), "3".into())];
    assert_eq!(value("a\nn = 2\n", &[]).unwrap(), 2);
    assert_eq!(value("a\nn = 2\n", &overrides).unwrap(), 3);
    let error = value("a\nn = two\n", &[]).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Input, Some(2)));
}

#[test]
fn the_setup_runs_in_the_scripts_order() {
    let game = with("let before = first(gem)\nstart { shift gem, right }\nlet after = first(gem)", &[]).unwrap();
    let constants: Vec<_> = game.constants.iter().map(|value| game.value_text(value)).collect();
    assert_eq!((drawn(&game, &game.start), constants), (".a/o?".into(), vec!["r1c1".to_owned(), "r1c2".to_owned()]));
}

#[test]
fn a_picture_that_tells_all_needs_no_text() {
    let game = load(&format!("param n = 1\nlet gems = size(gem)\n{IDLE}"), "A_#");
    assert_eq!(game.state_text(&game.start), None);
}

#[test]
fn a_state_loads_back_from_its_text() {
    let script = format!(
        "{TILES}
        param step = 1
        input target: grid
        input spare: int = size(rock)
        var trail: list of cell up to 4 = []
        var seen: set = nothing
        var held: colour = empty
        move go(d in orthogonal) {{
            notation initial(d)
            trail = append(trail, first(gem))
            seen += gem
            held = at(first(gem))
            remove rock
            shift gem, d
        }}
        minimize moves within 4"
    );
    let game = try_load(&script, "b_o/?..", &[("step", "2"), ("target", "a./#_")]).unwrap();
    for moves in ["", "r", "rdr"] {
        let state = play(&game, moves).unwrap();
        let loaded = reload(&game, &game.state_text(&state).unwrap(), &[]).unwrap();
        assert_eq!((loaded.start, &loaded.constants), (state, &game.constants), "after `{moves}`");
    }
}

#[test]
fn a_stack_with_no_glyph_shows_the_main_layer_or_else_the_last() {
    let script = "layer low; layer high; tile a = \"a\"; tile b = \"b\" on low; tile c = \"c\" on high
        move go { put b at board }";
    let game = try_load(script, "ac.", &[]).unwrap();
    let state = play(&game, "go").unwrap();
    assert_eq!(drawn(&game, &state), "acb");
    assert_eq!(reload(&game, &game.state_text(&state).unwrap(), &[]).unwrap().start, state);
}

#[test]
fn generate_lines_are_asked_of_the_start_and_refuse_no_level() {
    let lines = "start { put rock at cell(1, 2) }\ngenerate keep rock\ngenerate keep cell(2, 2)\n\
        generate require any(rock)\ngenerate require size(gem) >= 2";
    let stop = &Stop::default();
    for (board, kept, unmet) in [("a./o.", vec![1, 2, 3], Some("size(gem) >= 2")), ("a./bc", vec![1, 3], None)] {
        let game = load(&format!("{lines}\n{IDLE}"), board);
        assert_eq!(game.kept_cells(stop).unwrap().iter_ones().collect::<Vec<_>>(), kept);
        assert_eq!(game.unmet_condition(stop).unwrap(), unmet);
    }
    assert!(load(IDLE, "a.").kept_cells(stop).unwrap().not_any());
}
