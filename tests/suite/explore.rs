//! `explore` and `replay --svg` as commands. The page itself is tested by `web/check`.

use crate::harness::Folder;

const SCRIPT: &str = "puzzle \"<b>&\"\ntile man = \"<\"\nmove step { notation \"<go>\"; shift man, right }\n\
                      goal any(man & column_cells(3))\nlevel \"</text>\"\n|<..\nlevel\n|.<.\n";

#[test]
fn a_strip_has_each_board_and_keeps_names_as_text() {
    let folder = Folder::with(&[("a.puzzle", SCRIPT)]);
    let replay = ["replay", "a.puzzle", "--moves", "<go> <go>", "--svg", "a.svg", "--level", "1"];
    folder.gridply(&replay).exits(0).says("solved");
    let svg = folder.read("a.svg");
    assert_eq!(svg.matches("href=\"#ground\"").count(), 3);
    assert!(svg.contains(">&lt;b&gt;&amp;: &lt;/text&gt;<") && svg.contains(">2. &lt;go&gt;<"), "{svg}");
    assert!(!svg.contains("<b>") && !svg.contains("<go>") && !svg.contains("><<"), "{svg}");

    folder.gridply(&replay[..6]).exits(2).complains("`--svg` draws one level");
    folder.gridply(&["replay", "a.puzzle", "--moves", "", "--level", "1", "--svg", "a.puzzle"]).exits(2);
    assert_eq!(folder.read("a.puzzle"), SCRIPT);
}

#[cfg(feature = "explorer")]
#[test]
fn bad_input_is_refused_before_anything_is_served_or_replaced() {
    let folder =
        Folder::with(&[("a.puzzle", SCRIPT), ("bad.puzzle", "tile"), ("t.json", "{\"nodes\": ["), ("a.html", "old")]);
    folder.gridply(&["explore", "bad.puzzle", "--port", "0"]).exits(2).complains("bad.puzzle:1");
    folder.gridply(&["explore", "a.puzzle", "--level", "3", "--port", "0"]).exits(2).complains("no level 3");
    folder.gridply(&["explore", "t.json", "--export", "a.html"]).exits(2).complains("t.json:1");
    assert_eq!(folder.read("a.html"), "old");

    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    folder.gridply(&["explore", "a.puzzle", "--port", &port]).exits(2).complains("cannot listen");
}

#[cfg(feature = "explorer")]
#[test]
fn an_export_reports_a_bad_level_and_keeps_the_rest() {
    let folder = Folder::with(&[("a.puzzle", SCRIPT)]);
    let export = ["explore", "a.puzzle", "-", "--export", "a.html"];
    folder.piped(&export, "<..\n...\n\n<..\n.?.\n").exits(2).complains("<stdin>:5");
    let html = folder.read("a.html");
    assert!(html.contains("\"1\":{\"level\":") && html.contains("\"2\":{\"problem\":"));
}

#[cfg(feature = "explorer")]
#[test]
fn the_server_is_on_loopback_and_checks_the_host() {
    use std::io::{BufRead, BufReader, Read, Write};

    let mut server = crate::harness::command(&["explore", "vexed", "--port", "0"]).spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let replies = ["localhost", "other.test"].map(|host| {
        let mut stream = std::net::TcpStream::connect(address.trim_start_matches("http://").trim_end_matches('/'))?;
        write!(stream, "GET / HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply).map(|_| reply)
    });
    server.kill().unwrap();
    server.wait().unwrap();
    let [own, other] = replies.map(Result::unwrap);
    assert!(address.starts_with("http://127.0.0.1:"), "{address}");
    assert!(own.starts_with("HTTP/1.1 200") && own.contains("content-security-policy: default-src 'self'"), "{own}");
    assert!(other.starts_with("HTTP/1.1 403"), "{other}");
}
