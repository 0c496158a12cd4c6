//! The commands that try a browser out.

use crate::support::*;

#[test]
fn doctor_names_the_browser_or_the_fix() {
    let home = Home::new();
    let without_display = |flag: &str| {
        let mut command = home.command(BINARY);
        Run::from(command.args(["doctor", flag]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap())
            .ok()
    };
    let report = without_display("--isolated");
    assert_has!(report, "Browser: /", "It starts and answers: ", "Chrom");
    assert_has!(report, if cfg!(target_os = "linux") { "no display" } else { "tried headless" });
    assert_lacks!(without_display("--headless"), "display", "window");
    assert_has!(home.run(&["doctor", "-e", "/no/such/browser"]).fails(1), "/no/such/browser", "--executablePath");
}

#[cfg(unix)]
#[test]
fn the_demo_finds_its_fault() {
    let run = Home::new().command(repository().join("scripts/demo")).arg(BINARY).output().unwrap();
    assert_has!(
        Run::from(run).ok(),
        "caught TypeError",
        "discountFor",
        "COUPONS[code].percent",
        r#"code = "spring10""#
    );
}
