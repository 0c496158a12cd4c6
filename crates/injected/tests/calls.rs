//! The forms of a call that the generated interface gives.

use serde_json::json;
use tabscope_injected as js;

#[test]
fn a_first_parameter_that_is_a_node_gets_the_object_of_the_call() {
    let command = js::plan_fill("Oslo").on("field");
    assert_eq!(command.function_declaration, "function(_0){return planFill(this,_0)}");
    assert_eq!(command.object_id.as_deref(), Some("field"));
    assert_eq!(json!(command.arguments), json!([{"value": "Oslo"}]));
}

#[test]
fn a_later_node_goes_by_its_handle() {
    let command = js::describe_option(js::Handle("option")).on("field");
    assert_eq!(json!(command.arguments), json!([{"objectId": "option"}]));
}

#[test]
fn a_missing_value_is_null() {
    let command = js::delete_stored("localStorage", None).within(1);
    assert_eq!(json!(command.arguments), json!([{"value": "localStorage"}, {"value": null}]));
}

#[test]
fn a_function_names_the_extension_that_it_needs() {
    let extension = js::find_layout_faults(5_u32).extension.unwrap();
    assert!(extension.script.contains("function findLayoutFaults("));
    assert!(!js::SCRIPT.contains("function findLayoutFaults("));
}

#[test]
fn a_standalone_call_carries_only_the_code_that_it_needs() {
    let expression = js::set_wrapper_mode("binding", "idle").expression();
    assert!(expression.contains("function setWrapperMode(") && expression.contains("function controlsOf("));
    assert!(!expression.contains("expectPauses"));
}

#[test]
fn an_expression_has_its_arguments_as_literals() {
    let expression = js::after_pause("a\"); alert(\"").expression();
    assert!(expression.ends_with(r#"})("a\"); alert(\"")"#));
}
