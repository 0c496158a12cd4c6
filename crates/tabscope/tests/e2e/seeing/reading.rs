//! Queries, context, boxes, and the page as Markdown.

use super::*;

fn markdown(tab: &Tab, mut arguments: serde_json::Value) -> String {
    arguments["asText"] = true.into();
    let reply = tab.ok("take_snapshot", arguments);
    let lines: Vec<_> = reply.lines().skip_while(|line| !line.ends_with("`markdown")).skip(1).collect();
    lines[..lines.len() - 1].join("\n")
}

#[test]
fn a_query_finds_a_sentence_that_crosses_a_link() {
    let tab = Tab::with("<p>Other<p>Read the <a href=#>terms</a>, and sign.<p>More");
    assert_eq!(
        outline(&tab.ok("take_snapshot", json!({"query": "the terms, and"}))),
        "\"Read the\"\nlink \"terms\"\n\", and sign.\""
    );
}

#[test]
fn context_brings_the_lines_around_a_match() {
    let tab = Tab::with("<p>One<p>Two<p>Three<p>Four<p>Five");
    assert_eq!(
        outline(&tab.ok("take_snapshot", json!({"query": "three", "context": 1}))),
        "\"Two\"\n\"Three\"\n\"Four\""
    );
}

#[test]
fn boxes_are_in_the_viewport_of_the_page_even_within_a_frame() {
    let button = "<button style=position:absolute;left:10px;top:20px;width:80px;height:30px>Go</button>";
    let tab = Tab::with(&format!(
        "{button}<iframe style=position:absolute;left:200px;top:100px;border:0 srcdoc='{button}'></iframe>"
    ));
    assert_has!(tab.ok("take_snapshot", json!({"boxes": true})), "\"Go\" box=10,20,80,30", "\"Go\" box=210,120,80,30");
}

#[test]
fn a_page_reads_as_markdown() {
    let tab = Tab::with(
        "<h1>Tea</h1><p>Use <code>brew()</code> or <a href=https://example.com/a>read <b>on</b></a>.<br>Then wait.</p>
        <ul><li>Green<ol start=3><li>Hot<li>Cold</ol><li><input type=checkbox checked>Black</ul><blockquote>Sip</blockquote>
        <pre>if a:\n  b()</pre><table><tr><th>Cup<th>Price<tr><td>A|B<td><p>3</table><p hidden>No<p style=opacity:0>No
        <p># not a heading &lt;b&gt; <img alt=Pot></p><iframe srcdoc='<h2>Framed</h2>'></iframe>",
    );
    let expected = "# Tea\n\nUse `brew()` or [read on](https://example.com/a).\nThen wait.\n\n- Green\n  3. Hot\n  4. Cold\n- [x] Black\n\n> Sip\n\n\
        ```\nif a:\n  b()\n```\n\n|Cup|Price|\n|-|-|\n|A\\|B|3|\n\n\\# not a heading \\<b> ![Pot]\n\n## Framed";
    assert_eq!(markdown(&tab, json!({})), expected);
}

#[test]
fn markdown_narrows_by_element() {
    assert_eq!(
        markdown(&Tab::with("<nav>Menu</nav><main><h2>Body</h2></main>"), json!({"uid": "css=main"})),
        "## Body"
    );
}

#[test]
fn markdown_narrows_by_a_query_across_a_link() {
    let tab = Tab::with("<p>Other<p>See <a href=https://example.com/>the terms</a> now<p>More");
    assert_eq!(markdown(&tab, json!({"query": "see the terms now"})), "See [the terms](https://example.com/) now");
}

#[test]
fn markdown_masks_secrets() {
    let tab = Tab::with(
        "<input type=password value='hunter2|x9'><dl><dt>API key<dd>q8Zr2LmX94hTw7KdPp31sd</dl><input aria-label=Token value=Zk29dLq0Xw83mNb7>",
    );
    assert_lacks!(markdown(&tab, json!({})), "hunter2", "q8Zr2LmX94hTw7Kd", "Zk29dLq0Xw83mNb7");
}

#[test]
fn the_text_has_what_shows_only_once_it_is_scrolled_to() {
    let tab = Tab::with(&super::pictures::revealed_on_scroll("if (isIntersecting) target.className = 'in'"));
    assert_has!(markdown(&tab, json!({})), "Intro", "Features", "Pricing", "Questions");
}
