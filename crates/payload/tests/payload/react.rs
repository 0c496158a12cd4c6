use super::*;

const HEAD: &str = "Head:\n<title>Shop</title>\n<link rel=\"icon\" href=\"data:,\"/>";

#[test]
fn a_page_of_next_is_its_content_and_its_head() {
    let page = "Page:
<main>
 <p>2 × Notebook at 6.50 EUR</p>
 <p>3 × Pencil at 1.25 EUR</p>
 <p>1 × Ink at 3.50 EUR</p>
 <p>13.39 EUR</p>
</main>";
    assert_eq!(decoded(ServerComponents, sample("next-dev-cart.rsc")), format!("{page}\n{HEAD}"));
}

#[test]
fn an_action_that_renders_anew_gives_its_result_then_the_page_then_the_layout() {
    let text = decoded(ServerComponents, sample("next-prod-form.rsc"));
    assert!(text.starts_with("Result: {\"ok\":true,\"email\":\"ada@example.com\"}\nPage:\n<section>"), "{text}");
    let layout = "Around the page:\n<html lang=\"en\"><body>\n <h1>Shop</h1>\n [slot children]\n</body></html>";
    assert!(text.ends_with(&format!("{layout}\n{HEAD}")), "{text}");
}

#[test]
fn the_props_of_a_client_component_are_resolved() {
    let text = decoded(ServerComponents, sample("next-prod-form.rsc"));
    assert_has(&text, r#"<Account user={"name":"Ada","token":"Zx81Qw7LmN4pR2sT9vB6","home":{"city":"Köln"},"#);
    assert_has(&text, r#""work":{"city":"Köln"},"price":"$5","since":"1970-01-01T00:00:00.000Z","big":10,"#);
    assert_has(&text, r#""none":undefined,"tags":["a"],"seen":{"x":1},"nan":NaN}"#);
    assert_has(&text, &format!("bio=\"{}\" later=7 signIn=[server action 60dd", "ü\\n".repeat(520)));
}

#[test]
fn an_action_gives_its_result_or_its_error() {
    let result = decoded(ServerComponents, sample("next-dev-action.rsc"));
    assert_eq!(result, r#"Result: {"country":"DE","estimate":"unavailable"}"#);
    let failure = decoded(ServerComponents, sample("next-dev-fail.rsc"));
    assert_eq!(failure, r#"Result: [Error "Out of stock", digest "2200538596"]"#);
}

#[test]
fn a_page_that_threw_has_its_message_or_in_production_its_digest() {
    assert_has(&decoded(ServerComponents, sample("next-dev-broken.rsc")), "Page:\n[TypeError \"No stock service\"");
    assert_has(&decoded(ServerComponents, sample("next-prod-broken.rsc")), "Page:\n[Error, digest \"3513841442\"]");
}

#[test]
fn an_error_far_down_is_also_told_first() {
    let body = format!("0:[\"{}\",\"$L1\"]\n1:E{{\"message\":\"Late\"}}\n", "a".repeat(20_000));
    assert!(decoded(ServerComponents, body).starts_with("Holds an error: [Error \"Late\"]\n[\"aaa"));
}

#[test]
fn a_default_export_is_named_after_its_file() {
    let body = "1:I[\"(app)/./app/price-tag.tsx\",[],\"default\"]\n0:[\"$\",\"$L1\",null,{\"cents\":5}]\n";
    assert_eq!(decoded(ServerComponents, body), "<PriceTag cents=5/>");
}

#[test]
fn streams_and_binary_rows_are_read_and_hints_are_not() {
    let body = b":HL[\"/a.css\"]\n1:R\n0:{\"feed\":\"$1\",\"bytes\":\"$2\"}\n2:o3,\0\n\xff1:T2,hi1:{\"a\":1}\n1:C\n";
    assert_eq!(decoded(ServerComponents, body), r#"{"feed":["hi",{"a":1}],"bytes":[3 bytes]}"#);
}

#[test]
fn a_row_that_has_not_come_whole_is_pending() {
    assert_eq!(decoded(ServerComponents, "0:{\"orders\":\"$@1\"}\n1:[{\"id\""), r#"{"orders":[pending]}"#);
}

#[test]
fn the_arguments_of_an_action_hold_the_fields_of_its_form() {
    let text = decoded(ActionArguments, sample("next-form.multipart"));
    assert_eq!(text, r#"[{"ok":false},{"email":"ada@example.com","password":"hunter2-Xy"}]"#);
}

#[test]
fn a_file_in_a_form_is_named() {
    let part =
        |name: &str, content: &str| format!("--b\r\nContent-Disposition: form-data; name={name}\r\n\r\n{content}\r\n");
    let body = part("\"1_photo\"; filename=\"a.png\"", "\0\0") + &part("\"1_$ACTION_KEY\"", "k1");
    let body = body + &part("\"0\"", "[\"$K1\"]") + "--b--\r\n";
    assert_eq!(decoded(ActionArguments, body), r#"[{"photo":[file "a.png"]}]"#);
}
