//! `--secrets`.

use serde_json::json;

use crate::core::Tab;
use crate::support::*;

const FORM: &str = "<input id=user aria-label=User><input id=pin aria-label=Code><p id=echo></p>
    <script>user.oninput = () => (echo.textContent = `You typed ${user.value}`)</script>";

/// The secrets are for the site's usual origin.
fn tab_with(flags: &[&str]) -> Tab {
    let (home, site) = (Home::new(), Site::start());
    let secrets = json!({site.url(""): {"WORD": "swordfish", "PIN": "4711"}});
    let flag =
        format!("--secrets={}", home.write("secrets.json", format!("\u{feff}// Not in git\r\n{secrets}")).display());
    let tab = Tab { server: Server::builder().home(&home).flags(&[&[&*flag], flags].concat()).start(), site };
    tab.show(FORM);
    tab
}

#[test]
fn a_secret_is_typed_by_each_tool() {
    let tab = tab_with(&[]);
    tab.ok("fill_form", json!({"elements": [{"uid": "css=#user", "value": "a ${secret:WORD}"}]}));
    tab.fill("css=#pin", "${secret:PIN}");
    tab.ok("type_text", json!({"text": "-${secret:PIN}"}));
    assert_eq!(tab.js("[user.value === 'a sword' + 'fish', pin.value === '4711-4711']"), json!([true, true]));
}

#[test]
fn a_secret_is_masked_wherever_it_turns_up() {
    for flags in [&[][..], &["--no-redact-network-headers"]] {
        let tab = tab_with(flags);
        let replies =
            tab.fill("css=#user", "${secret:WORD}") + &tab.fill("css=#pin", "${secret:PIN}") + &tab.snapshot();
        assert_has!(replies, "You typed <redacted>");
        assert_lacks!(replies + &tab.js("user.value").to_string(), "swordfish", "4711");
    }
}

#[test]
fn a_frame_of_another_origin_gets_no_secret() {
    let tab = tab_with(&[]);
    tab.site.page("/inner", "<input aria-label=Inner oninput=\"fetch('/got')\">");
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/inner")));
    let refusal = tab.err("fill", json!({"uid": "textbox \"Inner\"", "value": "${secret:WORD}"}));
    assert_has!(refusal, &format!("The secret WORD is for {}", tab.site.url("")), "so it was not typed");
    tab.click("textbox \"Inner\"");
    assert_has!(tab.err("type_text", json!({"text": "${secret:WORD}"})), "so it was not typed");
    assert_eq!(tab.site.hits("/got"), 0);
}

#[test]
fn a_sandboxed_frame_of_the_same_site_gets_no_secret() {
    let tab = tab_with(&[]);
    tab.site.page("/inner", "<input aria-label=Inner>");
    tab.show("<iframe sandbox=allow-scripts src=/inner></iframe>");
    assert_has!(tab.err("fill", json!({"uid": "textbox \"Inner\"", "value": "${secret:WORD}"})), "has no origin");
}

#[test]
fn typing_stops_when_the_focus_leaves_the_origin() {
    let tab = tab_with(&[]);
    tab.site.page("/inner", "<input id=inner oninput=\"fetch('/got')\"><script>onfocus = () => inner.focus()</script>");
    let frame = tab.site.cross_site_url("/inner");
    tab.show(&format!("<input id=user oninput='other.focus()'><iframe id=other src={frame}></iframe>"));
    tab.click("css=#user");
    assert_has!(tab.err("type_text", json!({"text": "${secret:WORD}"})), "no more of the secret was typed");
    assert_eq!(tab.site.hits("/got"), 0);
}

#[test]
fn an_unknown_name_fills_no_field() {
    let tab = tab_with(&[]);
    let fields = json!([{"uid": "css=#user", "value": "ada"}, {"uid": "css=#pin", "value": "${secret:CODE}"}]);
    assert_has!(tab.err("fill_form", json!({"elements": fields})), "There is no secret \"CODE\"", "PIN for http://");
    assert_eq!(tab.js("user.value"), "");
}

#[test]
fn a_name_without_the_flag_is_not_typed_as_text() {
    let tab = Tab::with(FORM);
    assert_has!(
        tab.err("fill", json!({"uid": "css=#user", "value": "${secret:WORD}"})),
        "Start the server with --secrets"
    );
    tab.fill("css=#user", "$${secret:WORD}");
    assert_eq!(tab.js("user.value.length"), 14);
}

#[test]
fn no_tool_reads_the_file() {
    let tab = tab_with(&["--allowUnrestrictedPaths"]);
    tab.show("<input type=file id=file>");
    let path = tab.home().work().join("secrets.json");
    assert_has!(tab.err("upload_file", json!({"uid": "css=#file", "filePaths": [path]})), "is the file of --secrets");
}

#[test]
fn a_secret_in_capitals_is_masked() {
    let tab = tab_with(&[]);
    tab.js("echo.style.textTransform = 'uppercase'");
    assert_has!(tab.fill("css=#user", "${secret:WORD}"), "YOU TYPED <redacted>");
}

#[test]
fn no_page_shows_the_file() {
    let tab = tab_with(&[]);
    let address = |path| url::Url::from_file_path(path).unwrap().to_string();
    let file = tab.home().work().join("secrets.json");
    assert_has!(tab.err("navigate_page", json!({"url": address(file)})), "--secrets");
    tab.ok(
        "navigate_page",
        json!({"url": address(tab.home().write("page.html", "<iframe src=secrets.json></iframe>"))}),
    );
    assert_lacks!(tab.snapshot(), "Not in git");
}

#[test]
fn a_url_of_another_origin_gets_no_secret() {
    let tab = tab_with(&[]);
    let url = tab.site.cross_site_url("/got?word=${secret:WORD}");
    for tool in ["navigate_page", "new_page"] {
        assert_has!(tab.err(tool, json!({"url": url})), "is not for this URL's origin");
    }
    assert_eq!(tab.site.hits("/got"), 0);
}

#[test]
fn a_secret_is_no_part_of_a_host() {
    let tab = tab_with(&[]);
    let url = tab.site.url("/").replace("://", "://${secret:WORD}");
    assert_has!(tab.err("navigate_page", json!({"url": url})), "so the URL was not opened");
}

#[test]
fn a_secret_that_a_url_would_show_is_refused() {
    let tab = tab_with(&[]);
    assert_has!(tab.err("navigate_page", json!({"url": tab.site.url("/?n=${secret:PIN}")})), "too short to be masked");
}
