//! Scripts that mean the same are lowered to the same operations, or nearly.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Compared, assert_agree, compile, load, main_tunings};
use crate::diagnostic::Span;
use crate::engine::program::{End, Op};
use crate::engine::{Compiler, Tuning, lower};
use crate::ir::{Builtin, Expr, ExprKind, Generator, Hint, LayerId, Part, Script, StatementKind, Type};
use crate::model::Purpose;

/// How often each kind of operation stands in a program.
type Census = BTreeMap<String, usize>;

/// For the script's first level, with all its hints.
fn census(text: &str, purpose: Purpose) -> Census {
    let script = compile(text);
    let engine =
        Compiler::default().load(load(&script, &script.levels[0].level), &script.hint_ids(), &Tuning::default());
    let program = lower::lower(&engine.shape, purpose).unwrap();
    let mut census = Census::from([("state words".into(), engine.shape.traits.state_words)]);
    for (place, id) in program.order.iter().enumerate() {
        let block = &program.blocks[id.index()];
        let names = block.body.iter().filter_map(|value| match &program.values[value.index()].op {
            Op::Constant(_) | Op::WideConstant(_) | Op::Assume(..) => None,
            Op::Binary(op) => Some(format!("{op:?}")),
            op => format!("{op:?}").split('(').next().map(str::to_owned),
        });
        let end = match block.end {
            End::Branch(..) => Some("branch"),
            End::Jump(target, _) if program.order[..=place].contains(&target) => Some("loop"),
            _ => None,
        };
        names.chain(end.map(str::to_owned)).for_each(|name| *census.entry(name).or_default() += 1);
    }
    census
}

fn source(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text_of(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

/// Gives other words for a part of a script, whose text it is told.
type Respelling = fn(&Script, Part<'_>, &str) -> Option<String>;

/// The script with each outermost part of its moves, functions, goal and hints that `respell` picks replaced.
fn respelled(text: &str, respell: Respelling) -> String {
    let script = compile(text);
    let bodies =
        script.rules.iter().map(|rule| &rule.body).chain(script.functions.iter().map(|function| &function.body));
    let questions = script.goal.iter().chain(&script.loss).chain(script.hints.iter().filter_map(Hint::expr));
    let mut edits = BTreeMap::new();
    for root in bodies.map(|body| Part::Block(body)).chain(questions.map(Part::Expr)) {
        root.walk_written(&mut |part| {
            let span = match part {
                Part::Expr(expr) | Part::Generator(Generator::Cells(expr)) => expr.span,
                Part::Statement(statement) => statement.span,
                _ => return,
            };
            if let Some(new) = respell(&script, part, text_of(text, span)) {
                edits.entry(span.start as usize).or_insert((span.end as usize, new));
            }
        });
    }
    let (mut respelled, mut done) = (String::new(), 0);
    for (start, (end, new)) in edits {
        if start >= done {
            (respelled, done) = (respelled + &text[done..start] + &new, end);
        }
    }
    respelled + &text[done..]
}

/// What stands between the brackets, if `part` is this built-in and is written as a call by this name.
fn argument<'a>(part: Part<'_>, builtin: Builtin, name: &str, text: &'a str) -> Option<&'a str> {
    matches!(part, Part::Expr(expr) if expr.applies(builtin)).then_some(())?;
    text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}

/// The sides of a comparison, the lesser first, and whether they may be equal.
fn comparison<'a>(part: Part<'_>, text: &'a str) -> Option<(&'a str, &'a str, bool)> {
    let Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Less | Builtin::LessOrEqual, _), .. }) = part else {
        return None;
    };
    let operators = [" < ", " <= ", " > ", " >= "];
    let [operator] = operators.iter().flat_map(|operator| text.matches(operator)).collect::<Vec<_>>()[..] else {
        return None;
    };
    let (left, right) = text.split_once(operator)?;
    let (less, more) = if operator.contains('<') { (left, right) } else { (right, left) };
    Some((less, more, operator.contains('=')))
}

/// What follows the keyword, if `part` is a statement that starts with it.
fn after<'a>(part: Part<'_>, keyword: &str, text: &'a str) -> Option<&'a str> {
    matches!(part, Part::Statement(_)).then_some(())?;
    text.strip_prefix(keyword)?.strip_prefix(' ').filter(|rest| !rest.contains(" else "))
}

const RESPELLINGS: [(&str, Respelling); 13] = [
    ("any as a size", |_, part, text| Some(format!("(size({}) > 0)", argument(part, Builtin::Any, "any", text)?))),
    ("none as a size", |_, part, text| Some(format!("(0 == size({}))", argument(part, Builtin::Not, "none", text)?))),
    ("none as nothing", |_, part, text| {
        Some(format!("(nothing + ({}) == nothing)", argument(part, Builtin::Not, "none", text)?))
    }),
    ("size as a count", |_, part, text| {
        Some(format!("count(one_ in cells({}))", argument(part, Builtin::Size, "size", text)?))
    }),
    ("size as a sum over the board", |_, part, text| {
        let set = argument(part, Builtin::Size, "size", text)?;
        Some(format!("sum(one_ in board: if one_ in nothing + ({set}) then 1 else 0)"))
    }),
    ("comparisons negated", |_, part, text| {
        let (less, more, or_equal) = comparison(part, text)?;
        Some(format!("(not {more} {} {less})", if or_equal { "<" } else { "<=" }))
    }),
    ("sets by what they leave out", |_, part, text| match part {
        Part::Generator(Generator::Cells(_)) if !text.contains("->") => Some(format!("(board - (board - ({text})))")),
        _ => None,
    }),
    ("a name for each condition", |_, part, text| {
        Some(format!("let holds_{0} = {1}; require holds_{0}", text.len(), after(part, "require", text)?))
    }),
    ("require as an if", |_, part, text| {
        Some(format!("if not ({}) {{ require false }}", after(part, "require", text)?))
    }),
    ("a name for each result", |_, part, text| {
        Some(format!("let result_{0} = {1}; return result_{0}", text.len(), after(part, "return", text)?))
    }),
    ("a name for each direction of fall", |_, part, text| {
        let (tile, direction) = after(part, "fall", text)?.split_once(' ')?;
        Some(format!("let way_ = {direction}; fall {tile} way_"))
    }),
    ("remove as put", |_, part, text| match part {
        Part::Statement(statement) if matches!(statement.kind, StatementKind::Put { layer: LayerId::MAIN, .. }) => {
            Some(format!("put empty at {}", after(part, "remove", text)?))
        }
        _ => None,
    }),
    ("remove cell by cell", |_, part, text| {
        Some(format!("for one_ in cells({}) {{ remove one_ }}", after(part, "remove", text)?))
    }),
];

/// Each move's choices become `choose` statements, and what follows them a procedure.
fn with_procedures(text: &str) -> String {
    let (script, mut text) = (compile(text), text.to_owned());
    for rule in script.rules.iter().rev() {
        let start = text[..rule.span.end as usize].rfind(&format!("move {}", rule.name)).unwrap();
        let (head, rest) = text[start..].split_once(" {").unwrap();
        let body = &rest[..rest.find("\n}").unwrap()];
        if body.contains("choose ") || body.contains("along ") {
            continue;
        }
        let locals = || rule.choices.iter().map(|local| &script.locals[local.index()]);
        let type_name = |ty: &Type| format!("{ty:?}").to_lowercase().split('(').next().unwrap().to_owned();
        let typed: Vec<_> = locals().map(|local| format!("{}: {}", local.name, type_name(&local.ty))).collect();
        let names: Vec<_> = locals().map(|local| &*local.name).collect();
        let choices =
            head.split_once('(').map_or(String::new(), |(_, list)| format!("choose {}", &list[..list.len() - 1]));
        let choices = names
            .iter()
            .fold(choices, |list, name| list.replace(&format!(", {name} in "), &format!("; choose {name} in ")));
        let (name, typed, names) = (&rule.name, typed.join(", "), names.join(", "));
        let new = format!("procedure do_{name}({typed}) {{{body}\n}}\nmove {name} {{\n{choices}\ndo_{name}({names})");
        text.replace_range(start..start + head.len() + 2 + body.len(), &new);
    }
    text
}

#[test]
fn respelled_bundled_scripts_have_the_same_operations() {
    let (mut uses, mut differences) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let spare = text.replacen("\nmove ", "\nvar spare_: list of int 0..9 up to 500 = [1]\nmove ", 1);
        let others = RESPELLINGS.iter().map(|&(name, respell)| (name, respelled(&text, respell)));
        let others = others.chain([("procedures", with_procedures(&text)), ("a list that no move touches", spare)]);
        let wanted = census(&text, Purpose::Guided);
        for (name, other) in others {
            *uses.entry(name).or_default() += usize::from(other != text);
            let got = if other == text { continue } else { census(&other, Purpose::Guided) };
            if got != wanted {
                differences.push(format!("{}, {name}:\n{got:?}\n{wanted:?}", compile(&text).title));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(uses.values().all(|&scripts| scripts >= 3), "{uses:?}");
}

/// Each set of edits must leave the script as it plays, with the same loops and kernels, and about as much work.
fn assert_as_quick(path: &str, spellings: &[&[(&str, &str)]]) {
    let (text, mut rng, mut slower) = (source(path), Rng::with_seed(6), Vec::new());
    let purposes = [Purpose::Plain, Purpose::Proof, Purpose::Rollout];
    let wanted = purposes.map(|purpose| census(&text, purpose));
    for edits in spellings {
        let other = edits.iter().fold(text.clone(), |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replacen(old, new, 1)
        });
        let (script, mut compared) = (compile(&other), Compared::default());
        assert_agree(&load(&script, &script.levels[0].level), &main_tunings()[1..2], &mut rng, 4, &mut compared);
        assert!(compared.children > 0 && compared.declined == 0, "{edits:?}");
        for (purpose, wanted) in purposes.iter().zip(&wanted) {
            let got = census(&other, *purpose);
            let is_alike = ["loop", "Call", "state words"].iter().all(|&kind| got.get(kind) == wanted.get(kind));
            if !is_alike || 10 * got.values().sum::<usize>() > 13 * wanted.values().sum::<usize>() {
                slower.push(format!("{edits:?} {purpose:?}\n{got:?}\n{wanted:?}"));
            }
        }
    }
    assert!(slower.is_empty(), "{}", slower.join("\n"));
}

#[test]
fn sliding_tiles_keep_their_stack_and_their_sum() {
    const SUM: &str = "= sum(c in cells(piece): manhattan(c, home(at(c))))";
    const EXCHANGE: &str = "exchange gap, from";
    assert_as_quick(
        "tests/compatibility/v1/scripts/sliding-tiles.puzzle",
        &[
            &[("cells(piece)", "cells(board - empty)")],
            &[("cells(piece)", "board where at(c) != empty")],
            &[(SUM, "= sum(c in board: if c in piece then manhattan(c, home(at(c))) else 0)")],
            &[(SUM, "= sum(t in colours(piece): manhattan(first(t), home(t)))")],
            &[(SUM, "{ var n = 0; for c in piece { let t = at(c); n += manhattan(c, home(t)) }; return n }")],
            &[(SUM, "{ let all = board - empty; let n = sum(c in all: manhattan(c, home(at(c)))); return n }")],
            &[
                ("manhattan(c, home(at(c)))", "steps(c)"),
                ("function away", "function steps(c: cell) = manhattan(c, home(at(c)))\nfunction away"),
            ],
            &[(
                SUM,
                "= sum(y in 1..rows, x in 1..columns where cell(y, x) in piece: manhattan(cell(y, x), home(at(cell(y, x)))))",
            )],
            &[(
                SUM,
                "{ var n = 0; for x in 1..columns { for y in 1..rows { let c = cell(y, x); if c in piece { n += manhattan(c, home(at(c))) } } }; return n }",
            )],
            &[(SUM, "= sum(t in palette(piece) where any(t): manhattan(first(t), home(t)))")],
            &[
                ("away() = sum(c in cells(piece)", "total(s: set) = sum(c in s"),
                ("goal away", "function away() = total(piece)\ngoal away"),
            ],
            &[(SUM, "= sum(n in 1..size(board) - 1: manhattan(first(colour(piece, n)), home(colour(piece, n))))")],
            &[(
                SUM,
                "{ var all = 0; for n in 1..15 { let t = colour(piece, n); let c = first(t); all += if n < size(board) then manhattan(c, home(t)) else 0 }; return all }",
            )],
            &[(
                SUM,
                "{ var n = 0; for c in piece { let h = home(at(c)); n += abs(row(c) - row(h)) + abs(column(c) - column(h)) }; return n }",
            )],
            &[(SUM, "= sum(y in 1..rows: sum(c in piece & row_cells(y): manhattan(c, home(at(c)))))")],
            &[("goal away() == 0", "goal none(union(c in piece where c != home(at(c)): c))")],
            &[("goal away() == 0", "goal all(c in piece: c == home(at(c)))")],
            &[(
                SUM,
                &format!(
                    "{} + {}",
                    SUM.replace("(piece)", "(piece) where row(c) > 1"),
                    SUM[1..].replace("(piece)", "(piece) where row(c) < 2")
                ),
            )],
            &[("manhattan = away()", &format!("manhattan {SUM}"))],
            &[(EXCHANGE, "require any(from); shift from, opposite(d)")],
            &[(EXCHANGE, "require from != nowhere; put at(from) at gap; remove from")],
            &[(EXCHANGE, "let t = at(from); require t != empty; remove from; put t at gap")],
            &[(EXCHANGE, "if from in board { exchange from, gap"), ("gap = from", "gap = from }")],
            &[("bound manhattan", "let corner = cell(1, 1)\nsymmetry mirrored = mirror\nbound manhattan")],
            &[("bound manhattan", "symmetry mirrored = mirror\nbound manhattan")],
        ],
    );
}

#[test]
fn small_groups_are_left_out_however_they_are_refused() {
    const REQUIRE: &str = "require size(g) >= 2";
    const PACK: &str = "pack columns left";
    assert_as_quick(
        "tests/compatibility/v1/scripts/samegame.puzzle",
        &[
            &[(REQUIRE, "let n = size(g); require n >= 2")],
            &[(REQUIRE, "require size(g) != 1")],
            &[(REQUIRE, "require any(ball) and 2 * size(g) > 3")],
            &[(REQUIRE, "require any(neighbours(g, orthogonal) & g)")],
            &[(REQUIRE, "if size(g) < 2 { return }")],
            &[(REQUIRE, "if size(g) > 1 {"), (PACK, "pack columns left }")],
            &[(REQUIRE, ""), ("remove g", "remove g; require size(g) >= 2")],
            &[(REQUIRE, ""), ("score worth(g)", "score worth(g); require size(g) >= 2")],
            &[(REQUIRE, "require big(g)"), ("move take", "function big(s: set) = size(s) >= 2\nmove take")],
            &[("score worth(g)", ""), (PACK, "score worth(g); pack columns left")],
            &[("fall ball down", ""), (PACK, "pack columns left; fall ball down")],
            &[("fall ball down", "settle { fall ball down"), (PACK, "pack columns left }")],
            &[("fall ball down", "fall ball gravity"), ("move take", "let gravity = down\nmove take")],
            &[("fall ball down", "fall ball way"), ("move take", "input way: direction = down\nmove take")],
            &[(PACK, "if closes { pack columns left }"), ("move take", "param closes = true\nmove take")],
            &[("move take", "var spare: list of int 0..1 up to 65 = []\nmove take")],
        ],
    );
}

#[test]
fn a_loop_that_toggles_its_cells_paints_sets() {
    const TOGGLE: &str = "let was_lit = cross(c) & lit\n    put lit at cross(c)\n    remove was_lit";
    assert_as_quick(
        "tests/compatibility/v1/scripts/lights-out.puzzle",
        &[
            &[(TOGGLE, "for x in cross(c) { if x in lit { remove x } else { put lit at x } }")],
            &[(TOGGLE, "for x in cross(c) { put (if at(x) == lit then empty else lit) at x }")],
            &[(TOGGLE, "for x in board where manhattan(x, c) <= 1 { put (if x in lit then empty else lit) at x }")],
        ],
    );
}

#[test]
fn groups_are_not_listed_to_find_one() {
    let [flood, former] = ["flood", "former"].map(|name| format!("tests/compatibility/v1/scripts/{name}.puzzle"));
    let at_corner = "union(g in groups(ink, orthogonal) where corner in g: g)";
    assert_as_quick(&flood, &[&[("flood(corner, at(corner), orthogonal)", at_corner)]]);
    assert_as_quick(&former, &[&[("goal none(shape)", "goal count(g in groups(shape, orthogonal)) == 0")]]);
}

#[test]
fn a_neighbour_may_be_named_by_its_coordinates() {
    let script =
        |bound| format!("tile gem = \"o\"\nmove take(c in gem) {{ remove c }}\nbound b = {bound}\nlevel\n  |oo\n  |o.");
    let by_numbers = "count(y in 1..rows, x in 1..columns where cell(y, x) in gem and cell(y + 1, x) in gem)";
    let [got, wanted] = [by_numbers, "size(gem & back(gem, down))"].map(|bound| census(&script(bound), Purpose::Proof));
    assert_eq!(got, wanted);
}

#[test]
fn a_list_is_not_searched_for_each_index_of_a_loop() {
    let selects = |term: &str| {
        let text = format!(
            "tile gem = \"1\"..\"9\"\nmove swap(c in gem) {{ exchange c, next(c, right) }}
            function gaps() {{
                let a = append(list(c in board: number(at(c))), 0)
                return sum(i in 1..columns: 9 / ({term} + 1))
            }}
            bound b = gaps()\nlevel\n  |987654321987654321"
        );
        census(&text, Purpose::Proof)["Select"]
    };
    assert!(selects("a[i] + a[i + 1]") < selects("a[i]") + 4);
}

#[test]
fn a_sum_by_tile_is_kept_beside_abstractions() {
    let text = source("puzzles/sliding-tiles.puzzle");
    let by_tile = "sum(t in colours(piece): manhattan(first(t), home(t)))";
    let other = text.replace("sum(c in cells(piece): manhattan(c, home(at(c))))", by_tile);
    assert_ne!(other, text);
    let [got, wanted] = [&other, &text].map(|text| census(text, Purpose::Proof));
    assert_eq!(got, wanted);
}

#[test]
fn a_sum_that_leaves_out_a_variable_is_kept_in_the_state() {
    let text = source("tests/compatibility/v1/scripts/sliding-tiles.puzzle");
    for cells in ["board - gap", "board where c != gap"] {
        let [got, wanted] = [&text.replace("cells(piece)", cells), &text].map(|text| census(text, Purpose::Proof));
        assert_eq!(got.get("loop"), wanted.get("loop"), "{cells}");
    }
}

#[test]
fn a_cell_may_be_chosen_before_its_direction() {
    const JUMP: &str = "move jump(d in orthogonal) {\n    along d from c: peg peg hole -> hole hole peg";
    let jump = |choices, condition| {
        format!(
            "move jump({choices}) {{ let over = next(c, d); let to = next(over, d); require {condition}
            remove c + over; put peg at to"
        )
    };
    assert_as_quick(
        "tests/compatibility/v1/scripts/peg-solitaire.puzzle",
        &[
            &[(JUMP, &jump("c in peg, d in orthogonal", "over in peg and to in hole"))],
            &[(JUMP, &jump("c in board, d in orthogonal", "at(c) == peg and at(over) != hole and to in hole"))],
            &[(
                JUMP,
                "move jump(c in board, d in orthogonal) {
                require c in peg; require at(next(c, d)) == peg; require next(next(c, d), d) in hole
                remove c + next(c, d); put peg at next(next(c, d), d)",
            )],
        ],
    );
}

#[test]
fn the_group_kernel_is_told_the_least_size() {
    let sizes_taken = |condition: &str| {
        let text = format!(
            "tile gem = \"1\"..\"3\"\nmove take(g in groups(gem, around)) {{ require {condition}; remove g }}\nlevel\n  |1122\n  |1332"
        );
        // A condition that the kernel has met leaves no trace in the program.
        census(&text, Purpose::Plain).get("CountOnes").copied()
    };
    assert_eq!(sizes_taken("size(g) - 1 >= 2"), None);
    assert_eq!(sizes_taken("size(g) != 2"), Some(1));
}
