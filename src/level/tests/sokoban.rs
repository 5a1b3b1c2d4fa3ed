//! XSB, SOK and SLC.

use super::{reads, sokoban};

const STORE: &str = " ####/##@ #/#.$*#/#####";

#[test]
fn xsb_spellings_and_run_lengths() {
    let forms =
        [" ####\n##@ #\n#.$*#\n#####", "-####\n##p_#\n#.bB#\n#####", "-4#|2#@-#|#.$*#|5#", "-4#\n2#@-#\n#.$*#|5#|"];
    for text in forms.into_iter().chain(["-2(2#)|2(#)@-#|#.$*#|2(2(#))#", "    ####\n   ##@ #  \n   #.$*#\n   #####"]) {
        reads(&sokoban(), text, &[STORE]);
    }
    reads(&sokoban(), "3#|#@#|3#\n3#|#+#|3#\nTitle: Two", &["###/#@#/###", "Two: ###/#+#/###"]);
    reads(
        &sokoban(),
        "99999999999#|#@$.#|5#\n3#|#x#|3#\n9(9(9(9#)))\n\n2(#|#@#|3#",
        &["!1 limit", "!2 `x`", "!3 limit", "!5 no `)`"],
    );
}

#[test]
fn sok_notes() {
    let rows = STORE.replace('/', "\n");
    let text = format!(
        ":: A pack\n\n----------\n\n; 1\n\n{rows}\nAuthor: Someone\nComment:\n#@#\n\nComment-End:\nSolution\nlurd\nLURD\n\n\
         #2\n{rows}\nBob\n{rows}\npushes = true\n\n{rows}\nTitle: Four"
    );
    let wanted =
        [format!("1: {STORE}"), format!("2: {STORE}"), format!("Bob: {STORE} pushes=true"), format!("Four: {STORE}")];
    reads(&sokoban(), &text, &wanted.each_ref().map(String::as_str));
}

#[test]
fn run_lengths_go_on_until_the_board_is_closed() {
    reads(&sokoban(), "5#|#@$.#|#3-#\n#3-#|5#\n3#|#+#|3#", &["#####/#@$.#/#   #/#   #/#####", "###/#+#/###"]);
    reads(&sokoban(), "4#|#2-#|#2-#\n#@*#|4#", &["####/#  #/#  #/#@*#/####"]);
    reads(&sokoban(), "3#|#+#|3#\n#-#|3*", &["###/#+#/###/# #/***"]);
    reads(&sokoban(), "#|\n3-|\n3*\n#+#|3#", &["#  /   /***/#+#/###"]);
    reads(&sokoban(), "3#|#.#|3#\n3#|#+#|3#", &["###/#.#/###", "###/#+#/###"]);
    reads(&sokoban(), "12.\n\n###\n#+#", &["12.: ###/#+#"]);
}

#[test]
fn notes_belong_to_the_board_above() {
    let (rows, board) = ("####\n#@*#\n", "####/#@*#");
    let check = |text: &str, wanted: &[&str]| {
        let wanted: Vec<String> = wanted.iter().map(|level| level.replace('%', board)).collect();
        reads(&sokoban(), &text.replace('%', rows), &wanted.iter().map(String::as_str).collect::<Vec<_>>());
    };
    check("%\nTitle: One\n\n%\nAuthor: Me\nTitle: Two", &["One: %", "Two: %"]);
    check("Title: One\n\n%\nTitle: Two\n\n%", &["One: %", "Two: %"]);
    check("%\nTitle: Two\n%", &["%", "Two: %"]);
    check("Title: Pack\n\n; 1\n\n%\nTitle: One\n\n; 2\n\n%", &["One: %", "2: %"]);
    check("Title: Pack\n\n%\nTitle: One", &["Pack: % ?0 `One` has no board below"]);
    check("%lrlR\n\nSolution\n2(lr)R\n\n%", &["%", "%"]);
    check("L1\n%\nL2\n%\ndull\n%", &["L1: %", "L2: %", "dull: %"]);
    check("%pushes: 1\n\n%pushes: true\n\n%pushes = 1", &["% ?3 read as a note", "% pushes=true", "% pushes=1"]);
}

#[test]
fn slc_packs() {
    let pack = "<?xml version=\"1.0\"?>\n<SokobanLevels>\n<Description>\n####\n</Description>\n<LevelCollection>\n\
        <!-- <Level><L>#</L></Level>\n-->\n<Level Id=\"Salt &amp; pepper\">\n<L> ###</L>\n<L>&#35;#@#</L>\n</Level>\n\
        <Level Id='2'>\n<L>#?#</L>\n</Level>\n<Level/>\n<Level><L>#+#</L></Level>\n</LevelCollection>\n</SokobanLevels>\n";
    reads(&sokoban(), pack, &["Salt & pepper:  ###/##@#", "!14 `?`", "!16 no `L` rows", "#+#"]);
    reads(&sokoban(), &pack.replace('\n', ""), &["Salt & pepper:  ###/##@#", "!1 `?`", "!1 no `L` rows", "#+#"]);
    reads(&sokoban(), "<Level>\n<L>###</L>\n", &["!2 ends inside"]);
    reads(&sokoban(), "<Level>\n<L>###</L>\n</Lvel>\n<Level><L>#+#</L></Level>", &["!3 not valid XML", "#+#"]);
}
