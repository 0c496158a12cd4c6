use super::*;

#[test]
fn the_stack_of_an_error_is_split_into_frames_that_count_from_zero() {
    let stack = "Error: No\nfunds\n    at pay (http://shop:80/app.js:3:9)\n    at http://shop:80/app.js:7:1";
    let frames =
        [CallFrame::of("pay", "http://shop:80/app.js", 2, 8), CallFrame::of("", "http://shop:80/app.js", 6, 0)];
    assert_eq!(CallFrame::split_stack(stack), ("Error: No\nfunds", frames.into()));
}

#[test]
fn frames_without_a_place_in_the_page_are_left_out() {
    let stack = "Error\n    at Array.map (<anonymous>)\n    at <anonymous>:1:2\n    at wrap (tabscope:wrappers:1:2)";
    assert_eq!(CallFrame::split_stack(stack).1, []);
}

#[test]
fn a_request_from_a_timer_has_the_stack_that_set_the_timer() {
    let mut page = Page::default();
    page.click("save");
    page.set_timer(1, 1500, Task::InputHandler).at(1500).timer(1, TimerChange::Firing).fetch("save", None);
    assert_eq!(page.request("save").initiator.stack, stack(Some("setTimeout")));
}
