//! Random scripts that compile, made by expanding the templates below. `$x` stands for a random piece of kind `x`.

use fastrand::Rng;

const PRELUDE: &str = r##"
layer floor
tile gem = "1".."4"
tile box = "b"
tile thing = gem + box
fixed tile wall = "#"
tile mark = "+" on floor
glyph "*" = box + mark
outside = "_"
input plan: grid
direction east(c) = wrap(c, right)
direction knight(c) = next(next(c, up), up_left)
var n: int -50..50 = 3
var spot: cell = first(board)
var zone: set = gem
var facing: direction = left
var held: colour = colour("2")
var path: list of cell up to 3 = [last(board)]
var counts: list of int -9..9 up to 2 = [1]
function cross(c: cell) = c + neighbours(c, orthogonal)
function weight(s: set, k: int) {
    if none(s) { return -1 }
    var total = k
    for c in cells(s) { total = (total * 3 + column(c)) % 17; if total == 0 { break } }
    return total
}
var digits: list of int 0..9 up to 70 = list(x in 1..66: x % 10)
var steady: int 0..9 = 2
let near = union(x in board where row(x) <= 3 and column(x) <= 4: x)   # keeps loops short on large boards
let crowded = size(gem) > 4
let lean = if any(box & column_cells(1)) then left else down
function heft(s: set, k: int) = sum(c in s: row(c) * k)
function tally(s: set, t: set) {
    let both = s & t
    var total = 0
    for c in cells(s) where c in t or row(c) == 1 { let x = column(c); total += abs(x - 2) }
    if none(both) { return total }
    return total + size(both)
}
function meets(s: set, way: direction) { for c in s { if next(c, way) in gem { return true } }; return false }
procedure nudge(c: cell, way: direction) { let to = next(c, way); if to in empty { exchange c, to } }
procedure drop(s: set) { if size(s) > 5 { return }; remove s }
"##;

/// For each kind: the templates with no piece inside them, then the others.
const KINDS: &[(char, &[&str], &[&str])] = &[
    (
        'i',
        &["0", "1", "2", "3", "(-2)", "rows", "n", "k", "size(g)", "row(a)", "length(path)"],
        &[
            "($i + $i)",
            "($i - $i)",
            "($i * $i)",
            "($i / 2)",
            "($i % 3)",
            "($i / $i)",
            "($i % $i)",
            "($i ^ 2)",
            "(2 ^ $i)",
            "abs($i)",
            "min($i, $i)",
            "max($i, $i)",
            "size($s)",
            "row($c)",
            "column($c)",
            "number($o)",
            "manhattan($c, $c)",
            "distance($s, $s, $s, $D)",
            "weight($s, $i)",
            "(if $b then $i else $i)",
            "first(prepend(counts, $i))",
            "sum(x in cells($s): row(x) * $i)",
            "sum(x in cells(thing): number(at(x)) * column(x))",
            "count(x in groups(gem, $D) where size(x) >= 2)",
            "sum(x in colours(gem) where size(x) >= 2: size(x) ^ 2)",
            "max(x in regions($s, $D): size(x) else -1)",
            "min(x in 1..$i % 9: x * x - $i else 4)",
            "sum(x in colours(thing): 1 + $i)",
            "length(list(x in cells(row_cells(1) & $s): x))",
            "sum(x in counts: x)",
            "sum(x in counts + [$i]: x)",
            "min(x in counts, y in 1..3 where y < x: x * y else $i)",
            "count(x in cells($s), y in orthogonal where next(x, y) in gem)",
            "number(colour(gem, $i))",
            "row(next($c, clockwise(if $b then d else $d)))",
            "column(first(append(list(x in cells(row_cells(1) & $s, if $b then d else $d): x), a)))",
            "[4, 5, 6][$i % 3 + 1]",
            "(steady * $i)",
            "tally(near & $s, $s)",
            "(heft(gem, 2) - heft(box, 3))",
            "max(x in palette(gem) where any(x) and $b: number(x) else 0)",
            "digits[$i % 66 + 1]",
            "sum(x in 1..9: digits[x * 7] - digits[(x + k) % 66 + 1])",
            "sum(x in digits where x > k: x)",
            "count(x in cells(near & $s) where $p)",
            "count(x in cells(near & $s) where $b and $p)",
            "sum(x in cells(near & $s): if $p then column(x) else 0)",
            "sum(y in 1..min(rows, 3), x in 1..columns: number(at(cell(y, x))))",
            "sum(y in 1..rows where y != 2, x in 1..columns where cell(y, x) in gem: x - y * k)",
            "sum(x in 1..columns: count(y in 1..rows where at(cell(y, x)) == held or y == x))",
            "sum(y in 1..rows: sum(x in cells(row_cells(y) & $s) where $p: y + column(x)))",
            "sum(y in 1..columns: count(x in cells($s & column_cells(y)) where at(x) == held or y == 2))",
            "size(union(x in cells(near & $s) where 6 / (number(at(x)) - 2) > 1: x))",
            "count(x in groups(gem, $D) where size(x) != $i % 3)",
            "sum(x in regions($s, $D): if size(x) > 2 then $i else 0)",
        ],
    ),
    (
        'b',
        &["true", "any(box)", "(n > 0)", "crowded"],
        &[
            "($i < $i)",
            "($i >= $i)",
            "($i == $i)",
            "($s == $s)",
            "($c == $c)",
            "($o != $o)",
            "($d == $d)",
            "any($s)",
            "none($s)",
            "($c in $s)",
            "($b and $b)",
            "($b or $b)",
            "(not $b)",
            "any(x in cells($s): x in $s)",
            "all(x in colours(gem): size(x) > $i)",
            "($c in path)",
            "(path == [$c])",
            "any(x in cells($s): 6 / (row(x) - 2) > 1)",
            "any(x in cells(near & $s): $p)",
            "all(x in cells(near & $s) where $p: $p)",
            "any(y in 1..rows, x in 1..columns: 6 / (number(at(cell(y, x))) - 2) > x)",
            "all(x in 1..columns, y in 1..rows: 6 / (number(at(cell(y, x))) - 2) < y)",
            "(count(x in cells(near & $s) where $p) == 0)",
            "(size($s) < $i % 3)",
            "($i <= 1)",
            "($b == $b)",
            "(if $b then $b else $b)",
            "any($c & $s)",
            "meets(near & $s, $d)",
            "(count(x in groups(thing, $D)) == 0)",
            "any(x in regions($s, $D): true)",
            "all(x in colours(gem): false)",
            "none(union(x in cells(near & $s) where $b and $p: x))",
        ],
    ),
    (
        'p',
        &["x in gem", "at(x) == held", "x != a", "row(x) == 2", "any(next(x, d))", "at(x) != empty"],
        &["x in $s", "next(x, $d) in $s", "at(x) == $o", "column(x) == $i", "(not $p)", "($p and $p)", "($p or $p)"],
    ),
    (
        'q',
        &[
            "x in thing",
            "next(x, d) in gem",
            "next(next(x, d), d) in empty",
            "any(next(x, d))",
            "at(next(x, d)) == empty",
            "at(next(x, d)) == box",
            "6 / (row(x) - 3) < 0",
        ],
        &["(not $q)", "($q or $q)"],
    ),
    (
        's',
        &[
            "(gem + nothing)",
            "(box + nothing)",
            "(empty + nothing)",
            "board",
            "zone",
            "g",
            "(thing + nothing)",
            "(wall + mark)",
        ],
        &[
            "($s + $s)",
            "($s - $s)",
            "($s & $s)",
            "($c + nothing)",
            "($o + nothing)",
            "next($s, $d)",
            "back($s, $d)",
            "neighbours($s, $D)",
            "flood($s, $s, $D)",
            "ray($s, $d, $s)",
            "runs(gem, 2)",
            "runs(thing, 3, $D)",
            "runs(gem, 1)",
            "runs(gem, $i, $D)",
            "union(x in cells(near & $s) where $p: x)",
            "union(x in list(y in regions($s, $D): y) where size(x) > 1: x)",
            "clusters(gem, $i, $D)",
            "clusters(thing, 2, $D)",
            "rows_of($s)",
            "columns_of($s)",
            "(rows_of($c) + columns_of($c))",
            "row_cells($i)",
            "column_cells($i)",
            "translate($s, $i, $i)",
            "fits($s, $s)",
            "places(plan)",
            "find(plan, $o)",
            "cross($c)",
            "(if $b then $s else $s)",
            "union(x in path: x)",
            "union(x in groups(gem, $D) where $c in x: x)",
            "union(x in regions($s, $D) where $c in x: x)",
            "union(x in groups(thing, $D) where size(x) > 1: next(x, $d))",
        ],
    ),
    (
        'c',
        &["a", "a", "spot", "nowhere"],
        &[
            "first($s)",
            "last($s)",
            "next($c, $d)",
            "wrap($c, $d)",
            "cell($i, $i)",
            "cell(row(a) + 1, column(a))",
            "cell(row(a) + 1, column(a) + 1)",
            "cell(row(a), column(a) - 1)",
            "slide($c, $d, $s)",
            "last(append(path, $c))",
            "(if $b then $c else $c)",
        ],
    ),
    ('o', &["held", "colour(\"1\")", "colour(\"4\")", "at(a)"], &["at($c)", "at($c, plan)", "(if $b then $o else $o)"]),
    (
        'd',
        &["up", "down", "left", "right", "down_left", "d", "east", "knight", "facing", "lean"],
        &["opposite(d)", "(if $b then $d else $d)"],
    ),
    (
        'D',
        &["orthogonal", "around", "[right]", "[east, down]", "[knight, left]", "[up_right, down, right]"],
        &["orthogonal", "[d, up]", "[$d, right]", "list(x in orthogonal where x != $d: x)"],
    ),
    (
        'S',
        &[
            "remove g",
            "fall thing down",
            "fall gem down",
            "fall thing down; pack columns left",
            "pack rows up",
            "pack columns right",
        ],
        &[
            "remove $s",
            "remove $s from floor",
            "put $o at $s",
            "put box at $s",
            "put mark at $s",
            "exchange $c, $c",
            "shift $s, $d",
            "exchange a, next(a, d)",
            "shift a, $d on floor",
            "fall gem $d",
            "require $b",
            "score $i",
            "n = $i % 40",
            "n += 1",
            "k = $i",
            "spot = $c",
            "zone = $s",
            "facing = $d",
            "held = $o",
            "path = prepend(drop_last(path), $c)",
            "path = drop_first(path)",
            "counts = append(drop_first(counts), $i % 5)",
            "path = list(x in path: next(x, $d))",
            "drop($s)",
            "if $b { $S }",
            "if $b { $S; $S } else { $S }",
            "if $b { win }",
            "if $b { lose }",
            "if $b { return }",
            "for j in 1..2 { $S }",
            "for y in cells(row_cells(1) & $s) { spot = y; $S }",
            "for y in groups(gem, $D) { zone = y; if $b { break } }",
            "for y in colours(thing) { held = y; $S }",
            "for y in $D { shift a, y }",
            "while size(thing) > 2 and $b { remove first(thing) }",
            "settle { fall thing down; remove clusters(gem, 3, $D) }",
            "rewrite $d: box empty -> empty box",
            "require $b; require $b",
            "$S; require size(g) > $i % 4",
            "if $b { require false } else { $S }",
            "if true { let u = $i; $S; require $b; n = u % 40 }",
            "if true { let u = $s; $S; zone = u; remove u }",
            "if true { let u = $c; require $b; shift u, $d; spot = u }",
            "if true { var u = 0; u += $i; $S; k = u }",
            "for x in cells(near & $s) where $p { remove x }",
            "for x in cells(near & $s) { put held at x }",
            "for x in cells(near & $s) { $P }",
            "for x in cells(near) { $P; $P }",
            "for x in cells(near) where manhattan(x, a) <= 1 and $p { $P }",
            "for x in cells(near) where row(x) > column(spot) { spot = x }",
            "for x in cells(near & $s) { let u = $i; let v = row(x) + u; if $p { k += abs(v - u) } }",
            "for x in cells(near & $s) where $p { var u = $i; k += abs(u) + abs(u - row(x)) }",
            "for y in 1..rows { for x in 1..columns { if cell(y, x) in box { n = (2 * n + x - y) % 40 } } }",
            "for x in 1..columns { for y in 1..rows { if cell(y, x) in gem { spot = cell(y, x) } } }",
            "for y in 1..rows { for x in 1..columns { if cell(y, x) in gem { spot = cell(y, x); break } } }",
            "for x in cells(near & $s) { require $p }",
            "for x in cells(near & $s, left) { n = (3 * n + row(x) + 2 * column(x)) % 40 }",
            "for y in groups(gem, $D) where size(y) > k { k -= 1; zone = y }",
            "nudge($c, $d); nudge($c, $d)",
            "pack columns left; score $i; fall gem down",
            "settle { fall gem $d }",
            "digits = append(drop_first(digits), $i % 10)",
            "for j in 1..5 { k = digits[(j + k) % 66 + 1]; $S }",
            "digits = list(x in digits: (x + k) % 10)",
        ],
    ),
    (
        'P',
        &["remove x", "put held at x", "put box at x", "put mark at x", "put (if x in gem then held else empty) at x"],
        &["if $p { $P }", "if $p { $P } else { $P }", "$P; $P", "put (if $p then $o else held) at x"],
    ),
    (
        'F',
        &["shift a, d", "exchange a, next(a, d)", "remove a", "put held at spot", "nudge(a, d)"],
        &["shift $c, $d", "put $o at $c", "remove $c", "exchange $c, $c", "if $b { $F }", "$F; $F", "spot = $c"],
    ),
    (
        'T',
        &[
            "sum(x in cells(thing): number(at(x)) * column(x))",
            "sum(x in board - empty: worth(x))",
            "sum(x in board: if x in gem - wall then row(x) else number(at(x)) - 1)",
            "sum(x in board - spot: worth(x) - 2)",
            "count(x in thing where x != spot and worth(x) > 1)",
            "count(x in board - box where at(x) == at(x, plan))",
            "sum(x in colours(gem): number(x) * column(first(x)))",
        ],
        &["$T + $T"],
    ),
    (
        'N',
        &[
            "sum(i in 1..4: i * place(colour(gem, i)))",
            "sum(i in 0..7 where i != 2: place_of(i) - i)",
            "sum(t in palette(thing): if any(t) then place(t) else 2)",
            "count(t in colours(thing) where first(t) in near)",
            // These have terms that ask about two colours, about the empty cells, or about a colour that they find.
            "sum(i in 1..3: manhattan(first(colour(gem, i)), first(colour(gem, i + 1))) % 9)",
            "sum(i in 1..3: place_of(i) * place_of(i + 1))",
            "sum(i in 0..2: place(colour(gem, i)))",
            "sum(i in 1..4: drifting(i))",
            "sum(i in 1..4: place(at(next(first(colour(gem, i)), up))))",
        ],
        &["$N + $N"],
    ),
    ('E', &["exchange a, next(a, d)", "shift a, d", "exchange a, first(empty); fall gem d"], &["$E", "remove a"]),
    (
        'Q',
        &["all(x in thing: at(x) == at(x, plan))", "any(x in board where row(x) > 1: worth(x) == column(x) + 2)"],
        &["all(x in colours(gem): cell(1, number(x)) in x)", "all(x in box - spot: worth(x) > 1)", "$T < 3"],
    ),
    (
        'M',
        &["exchange a, slide(a, d, empty)", "shift a, d", "exchange a, first(thing)", "shift gem, d"],
        &[
            "exchange a, $c",
            "exchange a, slide(a, $d, empty)",
            "spot = slide($c, d, board - wall - (thing & $s))",
            "spot = slide(next(a, opposite(d)), d, $s - gem)",
            "shift $s & thing, $d",
            "shift ray(a, d, thing) + a, d",
            "fall gem $d",
            "pack rows down",
            "if $b { $M }",
            "if $b { $M } else { $M; $M }",
            "for y in cells(thing + $c) { spot = y; if next(y, d) in empty { exchange y, next(y, d) } }",
            "settle { if any(next(first(gem) + nothing, up) & empty) { shift first(gem), up } }",
        ],
    ),
];

fn expand(rng: &mut Rng, template: &str, depth: usize) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (_, leaves, branches) = KINDS.iter().find(|kind| piece.starts_with(kind.0)).expect("a kind");
        let choices = if depth == 0 || rng.usize(..4) == 0 { leaves } else { branches };
        let chosen = choices[rng.usize(..choices.len())];
        text += &expand(rng, chosen, depth.saturating_sub(1));
        text += &piece[1..];
    }
    text
}

pub(super) fn generate(rng: &mut Rng) -> String {
    // Pieces may name `a`, `g`, `d` and `k`, so each place that holds one declares them.
    let choices = [
        "(a in cells(row_cells(1) + column_cells(1)), d in [up, right]) { let g = cross(a)",
        "(g in groups(gem, orthogonal)) { let a = first(g); let d = facing",
        "(g in groups(thing, around) where size(g) >= 2) { remove g; let a = last(g); let d = down",
        "(d in around) { let g = zone; choose a in cells(box & column_cells(1) + spot)",
        "(t in colours(gem), g in regions(t, around)) { remove g; let a = first(g); let d = up",
        "(x in cells(near), d in [up, left, east]) { require $q; require $q; let a = x; let g = zone",
        "(g in groups(gem, around)) { let a = last(g); let d = facing; if size(g) < 2 { return }",
        "(d in orthogonal) { let g = zone; let a = spot; if next(a, d) in gem { n = 0; win }; choose x in row_cells(1) where x in thing",
    ];
    let outside = "{ let a = spot; let g = zone; let d = facing; let k = n; return";
    let mut template = format!("move play{}; var k = 1; $S; $S; $S }}\n", choices[rng.usize(..choices.len())]);
    template += &format!("function test() {outside} $b }}\nfunction guess() {outside} $i }}\n");
    template += ["maximize score\n", "maximize score within 2\n"][rng.usize(..2)];
    let extras = [
        "goal test()",
        "loss size(gem) < 2",
        "bonus guess()",
        "bound wild = guess()",
        "prune doubt = not test()",
        "estimate hunch = guess()",
        "bound counted = sum(x in colours(gem): size(x) + size(columns_of(x)))",
        "order liking = play(x): guess()",
        "restrict keen = play(x): test()",
        "commute apart = play(x), play(y): x != y",
    ];
    extras.iter().filter(|_| rng.usize(..3) == 0).for_each(|extra| template += &format!("{extra}\n"));
    PRELUDE.to_owned() + &expand(rng, &template, 3)
}

/// A script whose moves neither make tiles nor remove them.
pub(super) fn generate_rearranging(rng: &mut Rng) -> String {
    let template = "move play(a in cells(thing), d in [left, down]) {
        let g = thing - a; var k = 1; k = size(g + $c)
        $M; zone = $s; n = $i % 40; $M; held = $o; path = [$c]; score if $b then k else 0
    }
    maximize score
    bound summed = sum(x in cells(thing): number(at(x)) * column(x))";
    PRELUDE.to_owned() + &expand(rng, template, 2)
}

/// A script whose moves keep their tiles, and whose hints add up a term for each tile.
pub(super) fn generate_seeking(rng: &mut Rng) -> String {
    let template = "function place(t: colour) { let c = first(t); return 3 * row(c) + column(c) }
        function place_of(i: int) { let t = colour(gem, i % 4 + 1); return place(t) + size(t) }
        function drifting(i: int) { var j = i; if place(colour(gem, j)) > 5 { j = 1 }; return place(colour(gem, j)) }
        move play(a in cells(thing), d in [left, down]) { let g = zone; let k = 1; $E; score $N }
        maximize score
        bound summed = $N
        prune lost = any(i in 1..4: place_of(i) == 7 + i) and $N > 9
        goal all(t in colours(gem): place(t) < 8) or $N == 7";
    PRELUDE.to_owned() + &expand(rng, template, 2)
}

/// A script whose moves change a few cells, and whose hints add up a term for each cell.
pub(super) fn generate_summing(rng: &mut Rng) -> String {
    let others = ["$F", "$F", "shift row_cells(row(a)), east", "exchange a, $c", "fall gem down"];
    let template = format!(
        "function worth(c: cell) {{ let t = at(c); if t == box {{ return row(c) }}; return number(t) }}
        move play(a in cells(board), d in [left, down]) {{ let g = zone; let k = 1; {}; {} }}
        maximize score
        bound summed = $T
        prune lost = $Q
        goal $Q and $T == 7",
        others[rng.usize(..others.len())],
        others[rng.usize(..others.len())]
    );
    PRELUDE.to_owned() + &expand(rng, &template, 2)
}
