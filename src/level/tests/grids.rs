use super::{blocks, digits, drawn, format, gems, pegs, reads, sokoban, tiles};
use crate::level::picture;

#[test]
fn any_separator_or_none() {
    let forms = [
        "123\n4.6",
        "1 2 3\n4 . 6",
        "1\t2\t3\n4\t.\t6",
        "1,2,3,\n4, ., 6\n,,,",
        "sep=;\n1;2;3\n4;.;6",
        ";1;2;3\n;4;.;6",
    ];
    let more = [
        "\"1\",\"2\",\"3\"\n\"4\",\".\",\"6\"",
        "\n\n  123  \n  4.6\n\n",
        "```text\n123\n4.6\n```",
        "1\u{a0}2 3\n4 . 6",
    ];
    for text in forms.into_iter().chain(more) {
        reads(&digits(), text, &["123/4.6"]);
    }
    reads(&tiles(), "\"1\"\t\"2\"", &["1 2"]);
    reads(&tiles(), " 1  02\n10   0", &["1 2/10 0"]);
    reads(&tiles(), "012\n345\n678", &["!2 with spaces or commas"]);
}

#[test]
fn titles_and_comments() {
    reads(
        &digits(),
        "My pack\n\n; café\n; more\n12\n\nLevel 2\n34\n56\n# third\n78",
        &["café: 12", "Level 2: 34/56", "third: 78"],
    );
    reads(&digits(), "2031-01-15\n1234567891\n\nEasy\n1234", &["2031-01-15: 1234567891", "Easy: 1234"]);
    reads(&digits(), "12\nTitle: One\nAuthor: A\n\n34\n; two\n\nThe end", &["One: 12", "two: 34"]);
    reads(&digits(), "Title: One\n12\nTitle: Two\n34", &["One: 12", "Two: 34"]);
    reads(
        &blocks(),
        "Easy\nAB.\n\nMy best board\nab\n\nMY WORST\n\nA",
        &["Easy: AB.", "My best board: AB", "MY WORST: A"],
    );
    reads(&blocks(), "Easy\nABBA", &["!1 could be a title or a row"]);
    reads(&blocks(), "EASY\n1 2 3\nAB", &["EASY: AB n=3"]);
}

#[test]
fn a_damaged_row_is_never_a_title() {
    for row in ["12?4", "abcd", "#234", ";234", "12 34", "123", "12345", "1234 # the note on this row", "１２３４"]
    {
        for place in 0..3 {
            let mut rows = ["1234", "5678", "4321"];
            rows[place] = row;

            reads(&digits(), &format!("1.\n\n{}\n\n22", rows.join("\n")), &["1.", &format!("!{} ", place + 3), "22"]);
        }
    }
    reads(&digits(), "1.\n\nabc\ndef\n\n22", &["1.", "!3 `a` is not a glyph", "22"]);
    reads(&digits(), "1.\n\n12?4\n\n22", &["1.", "!3 `?` is not a glyph", "22"]);
    reads(&digits(), "1234\nxy\n5678", &["!2 `x` is not a glyph"]);
    for field in ["NaN", "Infinity", "n/a", "#DIV/0!", "about 1"] {
        reads(&digits(), &format!("{field},2,3\n4,5,6"), &["!1 is not a glyph"]);
        reads(&tiles(), &format!("{field}\t2\t3\n4\t5\t6"), &["!1 is not a glyph"]);
    }
    reads(&digits(), "x y z\n1 2 3", &["!1 `x` is not a glyph"]);
    reads(&sokoban(), "#####\n#xyz#\n#@$.#\n#####", &["!2 `x` is not a glyph"]);
}

#[test]
fn comment_marks_may_be_glyphs() {
    reads(&format(".#;=a", "", &[], ""), "# a long note\n#.;\n;a=\n=a#\na=a", &["a long note: #.;/;a=/=a#/a=a"]);
}

#[test]
fn other_case_only_where_it_is_free() {
    reads(&format(".aAB", "", &[], ""), "aAbB", &["aABB"]);
}

#[test]
fn headers_give_sizes_and_settings() {
    reads(&blocks(), "2 2 3\nA.\nAB\n1 3 4\nabc\n\n1,1,2\n\nA", &["A./AB n=3", "ABC n=4", "A n=2"]);
    reads(&blocks(), "2 2\nA.\nAB", &["!1 not a header"]);
    reads(&blocks(), "4000000000 99999999999999999999999 3\nAB\n1 1 2\nA", &["!1 limit is 64x64", "A n=2"]);
    reads(&blocks(), "0 2 3\n", &["!1 no rows"]);
    reads(
        &blocks(),
        "1 2 3\nAB\nAB\n2 2 3\nAB\n1 2 3\nA?\n1 1 2\nA",
        &["!1 promises 1 row", "!4 promises 2", "!7 `?`", "A n=2"],
    );
}

#[test]
fn a_header_of_glyphs_is_settled_by_consistency() {
    reads(&gems(), "2 3 3\n1 1 3\n1 2 1", &["113/121"]);
    reads(&gems(), "1 3 3\n1 1 3\n2 3 1\n1 1 1\n2 2 2\n1 2 2\n2 1", &["113", "111/222", "21"]);
    reads(&gems(), "3 3 3\n1 1 3\n1 2 1", &["333/113/121"]);
    reads(&gems(), "1 3 2\n1 1 1\n2 2 2\n1 2 1", &["132/111/222/121"]);
    reads(&gems(), "Case 1\n1 1 1\n1\nCase 2\n1 2 2\n12", &["Case 1: 1", "Case 2: 12"]);
    reads(&gems(), "1 1 1\n1\n\n3 3 3\n1 1 3\n1 2 1", &["1", "!4 promises 3 rows"]);
    reads(&gems(), "1 1\n\n1 3 3\n1 1 3", &["11", "!3 header or the board's first row"]);
    reads(&gems(), "rows:\n1 3 3\n1 1 3", &["133/113"]);
    reads(&gems(), "5 4 3\n", &["!1 promises 5 rows"]);
}

#[test]
fn a_bad_board_does_not_disturb_those_packed_against_it() {
    reads(&gems(), "3 4 3\n1 1 1 1\n3 2 2\n1 1 1 1\n1 2 2\n2 1", &["!3 has 3 cells", "21"]);
    reads(&gems(), "3 4 3\n1 1 1 1\n1 2 2\n2 1\n1 1 1\n1", &["!1 promises 3 rows", "21", "1"]);
    reads(&gems(), "1 4 3\n1 1 1 1\n2 2 2 2\n1 2 2\n2 1", &["!1 promises 1 row", "21"]);
}

#[test]
fn settings_go_with_the_board_they_touch() {
    reads(&digits(), "12\nleast = 2\n\nLeast=3\n34\n\n56\nleast: 4", &["12 least=2", "34 least=3", "56 least=4"]);
    reads(&digits(), "least = 2\n12\nleast = 3\n34", &["12 least=2", "34 least=3"]);
    reads(&digits(), "12\n; two\nleast = 3\n34", &["12", "two: 34 least=3"]);
    reads(&digits(), "12\ntarget:\n2\n1\n\n34\n\ntarget:\n43\nleast = 1", &["12 target=2/1", "34 target=43 least=1"]);
    reads(&digits(), "target:\n21\n\n12\n\ntarget:\n43\n\n34", &["12 target=21", "34 target=43"]);
    reads(&digits(), "version = 2\n\n12", &["12"]);
}

#[test]
fn wrong_settings_are_refused() {
    reads(&digits(), "12\nlaest = 2\n\n34", &["!2 did you mean `least`", "34"]);
    reads(&digits(), "colour = 2\n12", &["!1 it has least, target"]);
    reads(&digits(), "12\n\ntargte:\n21\n\n34", &["!3 did you mean `target`", "34"]);
    reads(&digits(), "12\nleast = 2\nleast = 3", &["!3 on line 2 too"]);
    reads(&digits(), "12\ntarget = 21\n\n12\nleast =\n\n12\ntarget:", &["!2 is a grid", "!5 no value", "!8 no rows"]);
    reads(&digits(), "12\n\nleast = 2\n\n34\n\nleast = 2", &["12", "!3 unclear which board", "!7 has no board"]);
}

#[test]
fn spaces_as_cells() {
    for text in [" o\no.o\n o", "    o  \n   o.o\n    o", "\t o\n\to.o\n\t o", "  o\no . o\n  o", ",o,\no,.,o\n,o,"] {
        reads(&pegs(), text, &[" o /o.o/ o "]);
    }
    reads(&pegs(), "\to\no.o", &["!2 tabs"]);
    reads(&format(" @$.", "", &[], ""), "@ $ .\n.", &["@ $ ./.    "]);
}

#[test]
fn the_limit_is_64_by_64() {
    let board = |rows: usize, columns: usize| ("1".repeat(columns) + "\n").repeat(rows);
    reads(&digits(), &board(64, 64), &[board(64, 64).trim().replace('\n', "/").as_str()]);
    reads(&digits(), &(board(200, 2) + "\n12"), &["!1 more than 64 rows", "12"]);
    reads(&digits(), &board(2, 65), &["!1 more than 64 columns"]);
}

#[test]
fn a_picture_in_a_script_is_only_rows() {
    let read = |format, rows| {
        picture(format, "a.puzzle", rows).map(|found| drawn(format, &found)).map_err(|error| error.to_string())
    };
    let (gems, pegs) = (gems(), pegs());
    assert_eq!(read(&gems, &[(7, "1 3 3"), (8, "1 2 1")]).unwrap(), "133/121");
    assert_eq!(read(&pegs, &[(7, " o"), (8, ""), (9, "oo")]).unwrap(), " o/  /oo");
    assert!(read(&gems, &[(7, "12"), (8, "Title")]).unwrap_err().contains("a.puzzle:8: `T` is not a glyph"));
    assert!(read(&gems, &[]).unwrap_err().contains("a.puzzle: this board has no rows"));
}
