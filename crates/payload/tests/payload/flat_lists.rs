//! turbo-stream and devalue.

use super::*;

/// Both libraries were given this.
const USER: &str = concat!(
    r#""user":{"name":"Ada","password":"hunter2-Xy","home":{"city":"Köln"},"work":{"city":"Köln"},"#,
    r#""since":"1970-01-01T00:00:00.000Z","big":10,"none":undefined,"no":null,"nan":NaN,"tags":["a"],"seen":{"x":1},"#,
    r#""site":"http://localhost/a","bare":{"a":1}}"#
);

#[test]
fn turbo_stream_has_its_names_beside_its_values() {
    assert_has(&decoded(TurboStream, sample("react-router-account.data")), USER);
}

#[test]
fn promises_of_turbo_stream_hold_what_later_lines_bring() {
    let text = decoded(TurboStream, sample("react-router-account.data"));
    assert_has(&text, r#""orders":[{"id":1,"to":{"city":"Köln"}}],"same":{"city":"Köln"},"#);
    assert_has(&text, r#""stock":{"$type":"Rejected","value":[TypeError "No stock service"]}"#);
}

#[test]
fn a_response_that_a_loader_threw_has_its_status() {
    assert_has(&decoded(TurboStream, sample("react-router-missing.data")), r#"{"data":"No such order","status":404,"#);
}

#[test]
fn devalue_has_its_names_beside_its_values_without_the_wrappers_of_vue() {
    let rest = concat!(
        r#""count":0,"price":{"$type":"Money","value":{"cents":5}},"bytes":[Uint8Array],"sparse":{"900":"last"},"#,
        r#""loop":{"name":"loop","self":[circular]}"#
    );
    assert_eq!(decoded(Devalue, sample("devalue.json")), format!("{{\"data\":{{{USER},{rest}}}}}"));
}

#[test]
fn a_page_of_sveltekit_comes_first_with_its_promises() {
    let page = concat!(
        r#"Page: {"name":"Ada","orders":[{"id":1}],"stock":{"$type":"Rejected","value":{"message":"Internal Error"}},"#,
        r#""slow":[pending]}"#
    );
    assert_eq!(decoded(SvelteKit, sample("sveltekit.json")), format!("{page}\nLayout 1: [not loaded again]"));
}

#[test]
fn a_form_action_of_sveltekit_gives_its_data() {
    let body = r#"{"type":"failure","status":400,"data":"[{\"missing\":1},true]"}"#;
    assert_eq!(decoded(SvelteKit, body), r#"Action's failure, status 400: {"missing":true}"#);
}
