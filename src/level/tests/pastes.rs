//! Boards that come from programs, documents and spreadsheets.

use super::{blocks, cars, digits, flood, format, gems, pegs, reads, sokoban, tiles};
use crate::level::{Dialect, Format};

#[test]
fn lists_as_programs_print_them() {
    let forms = [
        "[[1, 2, 3], [4, \".\", 6]]",
        "[\n  [1, 2, 3],\n  [4, null, 6],\n]",
        "[\n  [\n    1,\n    2,\n    3\n  ],\n  [4, \"\\u002e\", 6]\n]",
        "((1, 2, 3), (4, None, 6))",
        "{{1,2,3},{4,'.',6}};",
        "[['1' '2' '3']\n ['4' '.' '6']]",
        "array([[1., 2., 3.],\n       [4., None, 6.0]], dtype=object)",
        "board = np.array([[np.int64(1), 2, 3],  # the top row\n    [4, '', 6]])",
        "[\"123\", \"4.6\"]",
        "[1, 2, 3]\n[4, '.', 6]",
        "{\"board\": [\"123\", \"4.6\"], \"solved\": false}",
    ];
    for text in forms {
        reads(&digits(), text, &["123/4.6"]);
        reads(&digits(), &format!("11\n22\n\n{text}\nleast = 2\n\n33\n44"), &["11/22", "123/4.6 least=2", "33/44"]);
    }
    reads(&digits(), "[[[1 2]\n  [2 1]]\n\n [[3 3]\n  [4 4]]]", &["12/21", "33/44"]);
    reads(&digits(), "[[1,2],[2,1]]\n[[3,3],[4,4]]\ntarget = [[4,4],[3,3]]", &["12/21", "33/44 target=44/33"]);
    reads(
        &digits(),
        r#"[{"title": "One", "board": [[1, 2]], "target": [[2, 1]], "least": 3}, {"grid": ["34"], "end": [[4, 3]]}]"#,
        &["One: 12 target=21 least=3", "34 ?1 no grid `end`"],
    );
    reads(&tiles(), "[1, 0, 2, 3, 4, 5, 6, 7, 8]", &["1 0 2/3 4 5/6 7 8"]);
    let with_goal = Format { settings: digits().settings, ..tiles() };
    let text = "1 0 2 3 4 5 6 7 8\ntarget = [0, 1, 2, 3, 4, 5, 6, 7, 8]";
    reads(&with_goal, text, &["1 0 2/3 4 5/6 7 8 target=0 1 2/3 4 5/6 7 8"]);
    reads(&sokoban(), "[' ###', '##@#']", &[" ###/##@#"]);
    reads(&gems(), "1 2 4\n[[3, 1]]", &["31"]);
}

#[test]
fn a_spoilt_list_keeps_its_place() {
    reads(&digits(), "[[1, 2],\n [2, 'x']]\n\n12", &["!2 `x` is not a glyph", "12"]);
    reads(&digits(), "[1, 2, 3]\n[4, 0, 6]", &["!2 `0` is not a glyph"]);
    reads(&digits(), "[[1, 2], [2]]\n\n[[1, 2], [2, 1]\n\n12", &["!1 has 1 cell", "!3 never closed", "12"]);
    reads(&digits(), "{\"cells\": [[1, 2]], \"n\": 1}", &["!1 holds no board"]);
    reads(&digits(), &format!("{}1,", "[".repeat(99)), &["!1 16 deep"]);
    for title in ["[Easy]", "(3 of 5)", "[[Draft]]", "[7]", "(\"Old\")"] {
        reads(&digits(), &format!("{title}\n12\n21"), &[&format!("{title}: 12/21")]);
    }
    reads(&blocks(), "[MY BEST]\n\nAB\nBA", &["[MY BEST]: AB/BA"]);
}

#[test]
fn tables_and_barred_rows() {
    let forms = [
        "| 1 | 2 | 3 |\n|---|:-:|--:|\n| 4 |   | 6 |",
        "|   |   |   |\n| - | - | - |\n| 1 | 2 | 3 |\n| 4 | . | 6 |",
        "1 | 2 | 3\n--|---|--\n4 | . | 6",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 |   | 6 |\n+---+---+---+",
        "┌───┐\n│123│\n│4.6│\n└───┘",
        "    |123\n    |4.6",
    ];
    for text in forms {
        reads(&digits(), text, &["123/4.6"]);
    }
    reads(&digits(), "| a | b |\n|---|---|\n| 1 | 2 |", &["12 ?1 heading"]);
    reads(&digits(), "|123\n|4?6\n\n| 1 | 2 | 3 |\n| 4 | x | 6 |", &["!2 `?`", "!5 `x`"]);
    reads(&digits(), "  |12\n  with least = 2\n  with target\n  |21", &["12 least=2 target=21"]);
    reads(&sokoban(), "  | ###\n  |##@#\n  |\n  |####", &[" ###/##@#/    /####"]);
    reads(&sokoban(), "| # | # |\n|---|---|\n| @ |   |\n| # | # |", &["##/@ /##"]);
}

#[test]
fn numbered_rows() {
    for text in
        ["1  ###\n2 ##@#", "1:  ###\n2: ##@#", "     1\t ###\n     2\t##@#", "2|-###\n1|##@#", "0.  ###\n1. ##@#"]
    {
        reads(&sokoban(), text, &[" ###/##@#"]);
    }
    reads(&sokoban(), "9 ###\n10 #@#\n11 ###", &["###/#@#/### ?1 row numbers"]);
    reads(&sokoban(), "9  ###\n10 #@#\n11 ###", &["###/#@#/### ?1 row numbers"]);
    reads(&sokoban(), "1 ###\n2##@#", &[" ###/##@# ?1 row numbers"]);
    reads(&sokoban(), "2 3#\n3#@#", &["  ###/###@#"]);
    reads(&digits(), "1 112\n2 233", &["112/233"]);
    reads(&digits(), "1 112\n2 2?3\n3 111", &["!2 `?`"]);
    reads(&digits(), "1 4\n2 4\n3 4\n4 1\n5 1", &["14/24/34/41/51 ?1 counts the rows"]);
    reads(&digits(), ",1,2\n1,3,3\n2,4,4", &[".12/133/244 ?1 counts the rows"]);
    reads(&format("01", "", &[], ""), "001\n010\n100", &["001/010/100"]);
}

#[test]
fn blank_fields_are_empty_cells_or_a_margin() {
    let sparse = format(".AB", "", &[Dialect::Sparse], "");
    for delimiter in [",", ";", "\t"] {
        let reads = |format: &Format, text: &str, wanted| reads(format, &text.replace(',', delimiter), wanted);
        reads(&digits(), "1,2,3\n4,,6", &["123/4.6"]);
        reads(&digits(), ",,\n1,,3\n,5,\n4,5,", &[".../1.3/.5./45."]);
        reads(&digits(), "1,,3\n,5,6\n,,\n4,5,6", &["1.3/.56/.../456 ?3 not as its end"]);
        reads(&digits(), ",,,\n,1,2,\n,.,3,\n,,,\n,4,.,\n,5,6,", &["12/.3", "4./56"]);
        reads(&digits(), "1,2,\n3,4,", &["12/34 ?1 margin"]);
        reads(&digits(), "1,2\n3,4\n,\n1,2\n3,4", &["12/34 ?1 margin", "12/34 ?4 margin"]);
        reads(&digits(), "1,2,3,\n4,5,", &["!2 has 2 cells"]);
        reads(&digits(), "1,2\n3,\ntarget:\n,1,2\n2,3,1", &["12/3. target=.12/231"]);
        reads(&sparse, ",,\n,,\n,A,", &[".../.../.A."]);
        reads(&sparse, ",,\nA,.,\n,,\nB,.,", &["A.", "B."]);
        reads(&blocks(), "2,3,4\n,,\nA,B,", &[".../AB. n=4"]);
    }
    reads(&digits(), "\"1\",\"\"\n\"\",\"2\"", &["1./.2"]);
    reads(&digits(), "1.0,,3.0\n4.0,5.0,6.0\n\"least = 2\",\"\",\"\"", &["1.3/456 least=2"]);
    reads(&digits(), "1.00e+00 2.00e+00\n\n1.5,2", &["12", "!3 `1.5`"]);
    reads(&digits(), "1,,3\n4,.,6", &["1.3/4.6 ?1 both blank fields and glyphs"]);
    reads(&digits(), "1\t\t2\n3\t\t4", &["12/34 ?1 read as one"]);
    reads(&tiles(), "1\t\t2\n10\t0", &["1 2/10 0"]);
}

#[test]
fn text_that_could_be_a_board_is_never_dropped_in_silence() {
    let long = "Puzzle 5: 1122/1332/2211";
    for text in ["xxxx", "XY.", "a b c d", "red red blue", "abab/baba", long, "cells = 1122 1332 2211", "#1x2x#"] {
        let found = super::shown(&digits(), format!("12\n21\n\n{text}\n\n34\n43\n\n{text}").as_bytes());
        assert_eq!(found[0], "12/21");
        assert!(found[1].contains("?4 `") && found[1].contains("?9 `") && found.len() == 2, "{found:?}");
    }
    reads(&pegs(), "  XXX\n  XXX\nooo.ooo", &["XXX: ooo.ooo ?1 `XXX` could be part of a board"]);
    for text in ["=====", "Made on 2031-01-15 at 10:20:30", "// 112213322211", "My second board, with 12 colours"] {
        let found = super::shown(&digits(), format!("12\n21\n\n{text}").as_bytes());
        assert_eq!(found, ["12/21"]);
    }
    reads(&cars(), "A TITLE IN CAPITALS, 1 OF 2\n\nAA\n..", &["A TITLE IN CAPITALS, 1 OF 2: AA/.."]);
}

#[test]
fn a_grid_under_an_unknown_name_is_doubted() {
    reads(&digits(), "12\n21\nfinish:\n11\n22", &["12/21", "11/22 ?3 no grid `finish`"]);
    reads(&digits(), "Finish:\n11\n22\n\n12\n21", &["11/22 ?1 no grid `Finish`", "12/21"]);
    reads(&digits(), "12\n21\n\nTarget\n11\n22", &["12/21", "Target: 11/22 ?4 is read as the title"]);
    reads(&digits(), "Easy:\n12\n21", &["12/21"]);
    reads(&digits(), "12\n21\n\nLevel 2:\n11\n22", &["12/21", "Level 2:: 11/22"]);
    reads(&digits(), "1 2\n\n3 4\n5 6", &["12", "34/56 ?2 has its width"]);
    reads(&digits(), "1 2\n3 4\n\n5 6", &["12/34", "56 ?3 has its width"]);
    reads(&sokoban(), "###\n\n#+#\n###", &["#+#/### ?1 this wall is left out"]);
    reads(&digits(), "1\n\n12\n21", &["1", "12/21 ?1 could be a title"]);
}

#[test]
fn rare_glyphs_leave_titles_alone() {
    let colours = format(".0123456789abcdefghijklmnopqrstuvwxyz", "", &[Dialect::Line, Dialect::WordTitles], "");
    reads(&colours, "easy\n12\n21\n\nlevel2\nab\nba\nthe end", &["easy: 12/21", "level2: ab/ba"]);
    reads(&colours, "hard\n\n1a2\nbcd\n3 3 3\n\na b\n1 2", &["hard: 1a2/bcd/333", "ab/12"]);
    reads(&colours, &"abcde".repeat(5), &["abcde/abcde/abcde/abcde/abcde"]);
    reads(&colours, "easy\n1234\n4321", &["!1 could be a title or a row"]);
    reads(&colours, "rows:\neasy\n1234", &["easy/1234"]);
    reads(&colours, "1234\n4321\ndone", &["1234/4321/done ?3 could be text"]);
    reads(&flood(), "easy\n1234", &["!1 `e` is not a glyph"]);

    let atoms = format(".#AB12", "", &[Dialect::NumberTitles], "molecule:");
    let text = "1\n####\n#12#\nmolecule:\n21\n.1\n\n2\n####\n#AB#\nmolecule:\nAB";
    reads(&atoms, text, &["1: ####/#12# molecule=21/.1", "2: ####/#AB# molecule=AB"]);
}

#[test]
fn an_emoji_is_one_cell() {
    let glyphs = |glyphs: &[&str]| Format { glyphs: glyphs.iter().map(|&glyph| glyph.into()).collect(), ..digits() };
    let format = glyphs(&["⬜", "☀\u{fe0f}", "👩\u{200d}🌾"]);
    for text in ["☀\u{fe0f}⬜👩\u{200d}🌾", "☀⬜\u{fe0f}👩\u{200d}🌾", "☀\u{fe0f} ⬜ 👩\u{200d}🌾"]
    {
        reads(&format, text, &["☀\u{fe0f}⬜👩\u{200d}🌾"]);
    }
    reads(&glyphs(&[".", "🇦", "🇹"]), "🇦🇹.", &["🇦🇹."]);
}
