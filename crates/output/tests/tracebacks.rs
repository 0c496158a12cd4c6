//! Forms of tracebacks that the samples lack, and where a traceback starts and ends.

use tabscope_output::{Entry, Level, Reader};

fn read(text: &str) -> Vec<Entry> {
    let mut reader = Reader::default();
    [reader.read(text.as_bytes(), 0.0), reader.flush()].concat()
}

/// Each entry's summary, and the first place in the app.
fn outline(text: &str) -> Vec<String> {
    let outline = |entry: Entry| match entry.frames.iter().find(|frame| !frame.is_library) {
        Some(frame) => format!("{} @ {}:{}", entry.summary, frame.file, frame.line),
        None => entry.summary,
    };
    read(text).into_iter().map(outline).collect()
}

#[test]
fn tracebacks_of_two_commands_may_be_interleaved() {
    let text = "[0] Error: a\n[1] Traceback (most recent call last):\n[0]     at f (/a.js:1:1)\n\
        [1]   File \"/b.py\", line 2, in g\n[2] ready\n[1] KeyError: 'b'\n";
    assert_eq!(outline(text), ["Error: a @ /a.js:1", "KeyError: 'b' @ /b.py:2", "[2] ready"]);
}

#[test]
fn an_app_s_own_tag_is_on_the_first_line_only() {
    assert_eq!(outline("[db] Error: a\n    at f (/a.js:1:1)\nnext\n"), ["Error: a @ /a.js:1", "next"]);
}

#[test]
fn an_error_without_a_stack_does_not_take_the_next_one_s() {
    assert_eq!(
        outline("Error: a\nready\nError: b\n    at f (/b.js:1:1)\n"),
        ["Error: a", "ready", "Error: b @ /b.js:1"]
    );
}

#[test]
fn an_error_s_class_may_have_any_name() {
    let text = "ready\nerror: relation \"a\" does not exist\n    at f (/a.js:1:1)\nNotFound: b\n    at /b.js:2:1\n";
    assert_eq!(outline(text), ["ready", "error: relation \"a\" does not exist @ /a.js:1", "NotFound: b @ /b.js:2"]);
}

#[test]
fn a_message_may_start_on_the_next_line() {
    let text = "QueryError: \nInvalid call:\n\n{\n  where: 1\n}\n\nUnknown field.\n    at f (/a.js:1:1)\n";
    assert_eq!(outline(text), ["QueryError: Invalid call: @ /a.js:1"]);
}

#[test]
fn an_error_may_lie_within_a_logged_object() {
    let text = "failed {\n  error: TypeError: a\n      at f (/a.js:1:1),\n  id: 4\n}\nnext\n";
    assert_eq!(outline(text), ["TypeError: a @ /a.js:1", "next"]);
}

#[test]
fn a_frame_s_file_is_a_path() {
    for (frame, file) in [
        ("async GET (webpack-internal:///(rsc)/./app/(shop)/route.js:4:2)", "app/(shop)/route.js"),
        ("Page (app/(shop)/page.js:4:2)", "app/(shop)/page.js"),
        ("/my app (old)/a.js:4:2", "/my app (old)/a.js"),
        ("file:///C:/my%20app/a.mjs?t=1:4:2", "C:/my app/a.mjs"),
        (r"Object.<anonymous> (C:\app\a.js:4:2)", r"C:\app\a.js"),
    ] {
        assert_eq!(outline(&format!("Error: a\n    at {frame}\n")), [format!("Error: a @ {file}:4")]);
    }
}

#[test]
fn a_database_s_details_stay_with_a_python_traceback() {
    let text = "Traceback (most recent call last):\n  File \"/a.py\", line 1, in f\n    run()\n\
        db.Undefined: no column\nLINE 1: SELECT a\n               ^\n\n[SQL: SELECT a]\nnext\n";
    assert_eq!(outline(text), ["db.Undefined: no column @ /a.py:1", "next"]);
}

#[test]
fn two_python_tracebacks_in_a_row_are_two() {
    let one = "Traceback (most recent call last):\n  File \"/a.py\", line 1, in f\nKeyError: 'a'\n";
    assert_eq!(outline(&one.repeat(2)), ["KeyError: 'a' @ /a.py:1"; 2]);
}

#[test]
fn a_long_traceback_keeps_its_cause() {
    let frames = "  File \"/lib/python3.12/copy.py\", line 1, in copy\n    copy()\n";
    let own = "  File \"/a.py\", line 7, in f\n";
    let text =
        format!("Traceback (most recent call last):\n{}{own}{}KeyError\n", frames.repeat(9000), frames.repeat(200));
    assert_eq!(outline(&text), ["KeyError @ /a.py:7"]);
    assert!(read(&text).iter().all(|entry| entry.text.len() < 40_000 && entry.frames.len() == 100));
}

#[test]
fn spring_logs_a_line_before_its_traceback() {
    let text = "2027-01-04T10:02:03.123Z ERROR 4 --- [exec-1] o.a.c.c.C.[.[.[/] : Servlet.service() threw exception \
        [Request processing failed: java.lang.IllegalStateException: a] with root cause\n\n\
        java.lang.ArithmeticException: / by zero\n\
        \tat org.springframework.util.Assert.state(Assert.java:1) ~[spring-core-6.1.0.jar:6.1.0]\n\
        \tat com.example.Orders.total(Orders.java:9) ~[classes/:na]\n\
        \tat java.base/jdk.internal.reflect.Accessor.invoke0(Native Method) ~[na:na]\n\
        \t... 4 common frames omitted\n\nnext\n";
    assert_eq!(outline(text), ["java.lang.ArithmeticException: / by zero @ Orders.java:9", "next"]);
}

#[test]
fn rails_names_the_cause_twice() {
    let text = "  \nActionView::Template::Error (a):\nCaused by: KeyError (b)\n  \napp/views/a.html.erb:3\n\n\
        Information for cause: KeyError (b):\nrack (3.0.0) lib/rack.rb:1:in 'Rack#call'\n\
        app/models/b.rb:4:in 'Hash#fetch'\nnext\n";
    assert_eq!(outline(text), ["KeyError: b @ app/models/b.rb:4", "next"]);
}

#[test]
fn go_s_frames_start_below_the_panic_and_end_with_its_goroutine() {
    let text = "panic: a [recovered]\n\ngoroutine 1 [running]:\nmain.guard()\n\t/app/guard.go:1 +0x1\n\
        panic({0x1, 0x2})\n\t/go/src/runtime/panic.go:2 +0x1\n\
        example.com/kit.Must(...)\n\t/home/go/pkg/mod/example.com/kit@v1.0.0/must.go:3\n\
        shop/internal/db.Open()\n\t/usr/src/internal/db/open.go:4 +0x1\n\n\
        goroutine 2 [sleep]:\nmain.tick()\n\t/app/tick.go:5 +0x1\nexit status 2\nnext\n";
    assert_eq!(outline(text), ["panic: a @ /usr/src/internal/db/open.go:4", "next"]);
    assert_eq!(read(text)[0].frames.len(), 2);
}

#[test]
fn what_only_resembles_a_frame_is_none() {
    let text = "  Order Load (0.2ms)  SELECT 1\n  ↳ app/models/order.rb:3:in `total'\nnext run\n  at 10:02:03\n";
    assert!(read(text).iter().all(|entry| entry.level == Level::Log && entry.frames.is_empty()));
}
