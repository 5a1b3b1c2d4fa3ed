use fastrand::Rng;

use super::{blocks, cars, digits, flood, format, gems, levels, pegs, shown, sokoban, tiles, vexed};
use crate::level::alphabet::Alphabet;
use crate::level::{Dialect, Format, GlyphId, Picture, Setting, SettingValue};

fn formats() -> Vec<Format> {
    let outside = |spelling: &str, format: Format| Format { outside: vec![spelling.into()], ..format };
    let unusual = [
        format(" #;=,é", "", &[], "goal:"),
        format(".12ab", "", &[Dialect::WordTitles, Dialect::Sparse], "goal:"),
        format(".12AB", "", &[Dialect::NumberTitles], "goal:"),
        format("0123", "size", &[], "size"),
        outside("-", format(" ab", "", &[Dialect::Ragged], "goal:")),
        outside(" ", Format { header: gems().header, ..tiles() }),
    ];
    [digits(), gems(), blocks(), flood(), tiles(), sokoban(), pegs(), cars(), vexed()]
        .into_iter()
        .chain(unusual)
        .collect()
}

fn picture(rng: &mut Rng, format: &Format) -> Picture {
    let mut side = || rng.choice([1, 1, 2, 3, 3, 4, 5, 9, 16, 25, 36, 64]).unwrap();
    let (rows, columns) = (side(), side());
    let kinds = rng.usize(1..=format.glyphs.len()).min(rng.choice([2, 5, 999]).unwrap()) as u16;
    let outside = if format.outside.is_empty() { 0.0 } else { rng.f32() };
    let cells = (0..rows * columns).map(|_| (rng.f32() >= outside).then(|| GlyphId(rng.u16(..kinds)))).collect();
    Picture { rows, columns, cells }
}

#[test]
fn written_levels_read_back_exactly() {
    let mut rng = Rng::with_seed(1);
    for format in formats() {
        for _ in 0..300 {
            let board = picture(&mut rng, &format);
            let mut settings = Vec::new();
            for setting in &format.settings {
                let value = match setting.is_grid {
                    true => SettingValue::Picture(picture(&mut rng, &format)),
                    false => SettingValue::Text(rng.choice(["3", "-1", "true", "R G, B"]).unwrap().into()),
                };
                settings.extend(rng.bool().then(|| Setting { name: setting.name.clone(), value, line: 0 }));
            }
            let text = format.level_text(&board, &settings);
            let mut found = levels(&format, text.as_bytes());
            let [Ok(level)] = &mut found[..] else {
                panic!("{text}gave {:?}", shown(&format, text.as_bytes()));
            };
            level.settings.iter_mut().for_each(|setting| setting.line = 0);
            assert!(
                level.picture == board && level.settings == settings,
                "{text}gave {:?}",
                shown(&format, text.as_bytes())
            );
        }
    }
}

#[test]
fn packs_with_headers_read_back_exactly() {
    let (mut rng, format) = (Rng::with_seed(2), gems());
    for _ in 0..1000 {
        let (mut text, mut wanted) = (String::new(), Vec::new());
        for _ in 0..rng.usize(1..5) {
            let (height, width) = (rng.usize(1..5), rng.usize(1..5));
            let row = |_| (0..width).map(|_| rng.char('1'..='4').to_string()).collect::<Vec<_>>().join(" ");
            let rows: Vec<String> = (0..height).map(row).collect();
            text += &format!("{height} {width} 4\n{}\n{}", rows.join("\n"), if rng.bool() { "\n" } else { "" });
            wanted.push(rows.join("/").replace(' ', ""));
        }
        assert_eq!(shown(&format, text.as_bytes()), wanted, "{text}");
    }
}

#[test]
fn any_text_gives_whole_levels_or_short_errors() {
    let pieces = "\n|\n|\n|\n\n| |\t|,|;|#|\"|1|2 3 3|0|99999999999999999999|o|A|a|é|(|)|/|~|2x2|:|=|rows:|least|target:|goal:|@|Comment:|Easy|[|]|[[|'|{|--|<Level>|<L>|</L>|</Level>|with ";
    let pieces: Vec<&str> = pieces.split('|').chain(["|", "#|"]).collect();
    let mut rng = Rng::with_seed(3);
    for format in formats() {
        for _ in 0..1000 {
            let text: String = (0..rng.usize(..30)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let found = levels(&format, text.as_bytes());
            assert!(!found.is_empty(), "{text}");
            for level in found {
                match level.map(|level| level.picture) {
                    Ok(Picture { rows, columns, cells }) => {
                        assert!(!cells.is_empty() && cells.len() == rows * columns, "{text}")
                    }
                    Err(bad) => assert!(bad.error.to_string().len() < 800, "{text}"),
                }
            }
        }
    }
}

#[test]
fn the_fast_path_for_rows_agrees_with_the_general_one() {
    let (mut rng, mut taken) = (Rng::with_seed(4), 0);
    for alphabet in formats().iter().map(Alphabet::new) {
        for _ in 0..2000 {
            let text: String = (0..rng.usize(1..7))
                .map(|_| rng.choice("11..aA#  ,\t".as_bytes()).map_or(' ', |&byte| byte.into()))
                .collect();
            if let Some(row) = alphabet.tidy_row(text.as_bytes()) {
                assert_eq!(Ok(row), alphabet.any_row(&text), "{text:?}");
                taken += 1;
            }
        }
    }
    assert!(taken > 500, "only {taken} rows took the fast path");
}
