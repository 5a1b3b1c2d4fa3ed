use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::handlers::{PageRequest, Reply, handle};
use super::open_level::OpenLevel;
use super::wire::Cursor;
use super::{Host, Pack, Project, Site, export, figures, lock, saved};
use crate::design::analysis::Census;
use crate::diagnostic::Error;
use crate::model::UNREACHABLE;
use crate::solve::{Options, Puzzle, cost_of};
use crate::space::StateId;
use crate::tree::{TreeOptions, View};

const WALK: &str = "tile man = \"@\"\nmove step(d in [left, right]) { shift man, d }\n\
                    goal any(man & column_cells(columns))\nlevel\n|.@..\n";

fn pack(script: &str) -> Pack {
    let puzzle = Puzzle::compile("a.puzzle", script).unwrap();
    Pack { levels: puzzle.levels().cloned().map(Ok).collect(), puzzle, has_more: false }
}

/// A script that never changes, and a solver that never runs.
struct Idle(&'static str);

impl Host for Idle {
    fn load(&self) -> Result<Pack, Error> {
        Ok(pack(self.0))
    }

    fn has_changed(&self) -> bool {
        false
    }

    fn work_on(&self, _: &Arc<OpenLevel>) {}
}

struct Live(Site);

impl Live {
    fn new(script: &'static str) -> Self {
        Self(Site::Live(Project::open(Idle(script), Options::default()).unwrap().into()))
    }

    fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let reply = handle(&self.0, &post(route, &body.to_string()));
        (reply.status, serde_json::from_str(&reply.body).unwrap())
    }
}

fn get(path: &str) -> PageRequest {
    PageRequest {
        method: "GET".into(),
        path: path.into(),
        host: Some("localhost:7878".into()),
        ..PageRequest::default()
    }
}

fn post(route: &str, body: &str) -> PageRequest {
    let content_type = Some("application/json".into());
    PageRequest { method: "POST".into(), content_type, body: body.into(), ..get(&format!("/api/{route}")) }
}

/// The first level, grown to about `nodes` states, with all the solver's work done.
fn solved(puzzle: &Puzzle, nodes: usize) -> OpenLevel {
    let opened = OpenLevel::open(puzzle, puzzle.levels().next().unwrap(), &Options::default(), nodes).unwrap();
    opened.visit(&[]).unwrap();
    while opened.step(&opened.closed) {}
    opened
}

#[test]
fn answers_only_as_localhost_and_only_its_own_page() {
    let site = Live::new(WALK);
    let status = |request: PageRequest| handle(&site.0, &request).status;
    for host in ["localhost", "LOCALHOST:1", "127.0.0.1:7878", "[::1]:80", "[::1]"] {
        assert_eq!(status(PageRequest { host: Some(host.into()), ..get("/") }), 200, "{host}");
    }
    for host in ["", "other.test", "localhost.other.test", "127.0.0.1.other.test:80", "localhost:80@other.test"] {
        assert_eq!(status(PageRequest { host: Some(host.into()), ..get("/") }), 403, "{host}");
    }
    assert_eq!(status(PageRequest { host: None, ..get("/") }), 403);
    for (origin, wanted) in [("http://localhost:7878", 200), ("http://localhost:1", 403), ("null", 403)] {
        assert_eq!(status(PageRequest { origin: Some(origin.into()), ..post("pack", "{}") }), wanted, "{origin}");
    }
    assert_eq!(status(PageRequest { content_type: Some("text/plain".into()), ..post("pack", "{}") }), 415);
    assert_eq!(status(get("/api/pack")), 404);
}

#[test]
fn serves_its_own_files_and_no_other() {
    let site = Live::new(WALK);
    for path in ["/Cargo.toml", "/../Cargo.toml", "/src/../../Cargo.toml", "/src/lib.rs", "/a.puzzle", "/src/"] {
        assert_eq!(handle(&site.0, &get(path)).status, 404, "{path}");
    }
    let (mut waiting, mut served) = (vec!["main.js".to_owned()], Vec::new());
    while let Some(name) = waiting.pop() {
        let Reply { status, body, .. } = handle(&site.0, &get(&format!("/src/{name}")));
        assert_eq!(status, 200, "{name}");
        let imports =
            body.lines().filter(|line| !line.starts_with("/**")).filter_map(|line| line.split_once("from \"./"));
        waiting.extend(
            imports.map(|(_, rest)| rest.trim_end_matches("\";").to_owned()).filter(|name| !served.contains(name)),
        );
        served.push(name);
    }
    assert!(served.len() > 20);
}

#[test]
fn a_path_names_a_position_and_bad_questions_are_refused() {
    let site = Live::new(WALK);
    let visit = |path: Value| site.post("visit", &json!({"level": 1, "path": path})).1;
    assert_eq!(visit(json!(["left", "right"])), 0);
    assert_eq!(visit(json!(["right", "nonsense", "right"])), visit(json!(["right"])));
    assert_ne!(visit(json!(["right"])), 0);
    let steps = |path: Value| site.post("steps", &json!({"level": 1, "path": path})).1;
    assert_eq!(steps(json!(["right"])), json!([{"board": "(()(", "line": 2}]));
    assert_eq!(steps(json!(["nonsense", "right"])), json!([]));

    let beyond = json!({"nodes": u32::MAX, "labels": u32::MAX, "expansions": u32::MAX, "clock": u64::MAX});
    assert_eq!(site.post("news", &json!({"level": 1, "cursor": beyond})).1["changes"]["nodes"], json!([]));
    assert_eq!(
        site.post("level", &json!({"level": 2})),
        (400, json!({"text": "error: there is no level 2", "line": null}))
    );
    assert_eq!(site.post("visit", &json!({"level": -1})).0, 400);
}

#[test]
fn a_fault_or_a_flood_of_moves_is_an_error_with_its_place() {
    let faulty = Live::new("tile man = \"@\"\nmove go { remove man\nrequire 1 / size(man) > 0 }\nlevel\n|@.\n");
    let (status, problem) = faulty.post("level", &json!({"level": 1}));
    assert_eq!((status, &problem["line"]), (400, &json!(3)));

    let flood = Live::new("tile man = \"@\"\nmove go(n in 1..60000) { remove man }\nlevel\n|@.\n");
    let (status, problem) = flood.post("visit", &json!({"level": 1}));
    assert!(status == 400 && problem["text"].as_str().unwrap().contains("over 50,000 moves"), "{problem}");
}

#[test]
fn moves_written_alike_get_names_of_their_own() {
    let opened = solved(&pack(&WALK.replace("{ shift", "{ notation \"go\"; shift")).puzzle, 10);
    let shared = lock(&opened.shared);
    assert_eq!(shared.graph.moves(StateId::START).map(|(name, ..)| name).collect::<Vec<_>>(), ["go", "go (2)"]);
}

#[test]
fn values_agree_with_the_whole_tree() {
    for name in ["vexed", "gem-prince", "samegame", "sokoban", "theseus", "ennichi", "sliding-tiles"] {
        let puzzle = Puzzle::bundled(name).unwrap();
        let shape = TreeOptions { view: Some(View::All), ..TreeOptions::default() };
        let tree = puzzle.tree(puzzle.levels().next().unwrap(), &shape, &Options::default()).unwrap();
        let values: HashMap<_, _> =
            tree.nodes.iter().map(|node| ((node.board.clone(), node.state.clone()), node.value)).collect();
        for nodes in [1, 40, 100_000] {
            let opened = solved(&puzzle, nodes);
            let (game, graph) = (&opened.session.game, &lock(&opened.shared).graph);
            for id in graph.states.ids() {
                let (node, state) = (graph.states.value(id), opened.session.state(&graph.states, id));
                // The tree stops at a pruned state, so what it lacks is lost.
                let value = values.get(&(game.board_rows(&state), game.state_text(&state))).copied().flatten();
                let cost = value.map_or(UNREACHABLE, |value| cost_of(game, value));
                assert!((node.least..=node.most).contains(&cost), "{name}: {cost} at {id:?} of {nodes}");
                assert!(node.is_exact() || nodes < 100_000, "{name}: {id:?}");
            }
            assert!(graph.children(StateId::START).all(|child| graph.states.value(child).is_exact()), "{name}");
        }
    }
}

#[test]
fn the_census_agrees_with_the_graph() {
    for name in ["vexed", "gem-prince", "sokoban", "theseus", "ennichi"] {
        let opened = solved(&Puzzle::bundled(name).unwrap(), 100_000);
        let census = figures::depth_counts(&Census::take(&opened.session).unwrap());
        let graph = &lock(&opened.shared).graph.states;
        let lost = graph.ids().filter(|&id| graph.value(id).most == UNREACHABLE).count();
        let totals = [&census.states, &census.lost].map(|counts| counts.iter().sum::<u64>() as usize);
        assert_eq!((census.complete, totals), (true, [graph.len(), lost]), "{name}");
    }
}

#[test]
fn the_figures_tell_needed_moves_from_merely_optimal_ones() {
    let script = "tile man = \"@\"\nmove step(n in 1..2) { for i in 1..n { shift man, right } }\n\
                  move finish { require any(man & column_cells(3)); win }\nlevel\n|@..\n";
    let opened = solved(&pack(script).puzzle, 10);
    opened.work_out_figures();
    let glance = serde_json::to_value(opened.news(Cursor::default()).glance).unwrap();
    assert_eq!(glance["needed"], json!({"moves": ["finish"], "complete": true}));
    assert_eq!(glance["needed_by_optimal"], json!(["step:2", "finish"]));
    assert_eq!(glance["solutions"], json!({"count": "1", "exact": true}));
    assert_eq!(glance["census"], json!({"states": [1, 2, 1], "lost": [0, 0, 0], "complete": true}));
}

#[test]
fn a_hint_that_the_graph_refutes_is_reported() {
    let opened = solved(&pack(&WALK.replace("level", "prune wrong = any(man & column_cells(1))\nlevel")).puzzle, 10);
    assert!(opened.news(Cursor::default()).problem.unwrap().text.contains("a hint is unsound"));
}

#[test]
fn an_export_keeps_hostile_text_inside_its_data() {
    let pack = pack(&format!("puzzle \"</script><!--\"\n{WALK}"));
    let html: String = export(&pack, &Options::default(), 10, |error| panic!("{error}")).collect();
    let (_, data) = html.split_once("id=\"bundle\">").unwrap();
    let (data, _) = data.split_once('<').unwrap();
    assert_eq!(serde_json::from_str::<Value>(data).unwrap()["pack"]["title"], "</script><!--");
}

#[test]
fn a_saved_tree_needs_no_script_but_needs_sound_boards() {
    let Pack { puzzle, .. } = pack(WALK);
    let tree = puzzle.tree(puzzle.levels().next().unwrap(), &TreeOptions::default(), &Options::default()).unwrap();
    let bundle = serde_json::to_value(saved("t.json", [Ok(tree.clone())].into_iter()).unwrap()).unwrap();
    assert_eq!(bundle["levels"]["1"]["news"]["changes"]["nodes"][0]["board"], "()((");

    let wide = "@".repeat(65);
    for (board, why) in [
        (vec![], "from 1 to 64"),
        (vec![&*wide], "from 1 to 64"),
        (vec!["@.", "."], "differ in length"),
        (vec!["@"], "not the size"),
    ] {
        let mut tree = tree.clone();
        tree.nodes[1].board = board.into_iter().map(str::to_owned).collect();
        let error = saved("t.json", [Ok(tree)].into_iter()).unwrap_err().to_string();
        assert!(error.contains("t.json") && error.contains("node 1") && error.contains(why), "{error}");
    }
}
