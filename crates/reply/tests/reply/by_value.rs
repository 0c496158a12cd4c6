use super::*;

#[test]
fn a_typed_password_is_masked_in_every_spelling() {
    check_with(
        || after_typing("c\"ñ /x&9<Zq"),
        &[
            ("rejected c\"ñ /x&9<Zq for ada", "rejected * for ada"),
            (r#"["ada","c\"\u00f1 \/x\u00269<Zq"]"#, r#"["ada","*"]"#),
            (r#""[\"c\\\"ñ /x&9<Zq\"]""#, r#""[\"*\"]""#),
            ("contrasena=c%22%C3%B1+%2Fx%269%3CZq&n=1", "contrasena=*&n=1"),
            ("/c%2522%25c3%25b1%2520%252Fx%25269%253CZq/", "/*/"),
            ("<b>c&quot;&#241; /x&amp;9&lt;Zq</b>", "<b>*</b>"),
            ("misread c\"Ã± /x&9<Zq", "misread *"),
            ("btoa YyLDsSAveCY5PFpx", "btoa *"),
        ],
    );
}

#[test]
fn a_password_that_looks_escaped_itself_is_masked_within_escapes() {
    check_with(|| after_typing("50%25\"off9"), &[(r#"["50%25\"off9"]"#, r#"["*"]"#)]);
}

#[test]
fn a_common_password_leaves_ordinary_text_alone() {
    for password in ["test", "password", "admin", "123456", "a", "Welcome1", "redacted"] {
        let text = r#"Welcome, admin: a test of the password form <redacted> {"env":"test","order":123456}"#;
        assert_eq!(after_typing(password).show(&text.into()), text);
    }
}

#[test]
fn a_common_password_is_masked_as_a_whole_value_that_the_page_sent() {
    let sent = |body| with_role(body, Role::Sent);
    check_with(
        || after_typing("test"),
        &[
            (sent(r#"["ada","test","a test"]"#), r#"["ada","*","a test"]"#),
            (sent("test=1&clave=test"), "test=1&clave=*"),
        ],
    );
}

#[test]
fn a_short_password_is_not_masked_within_a_word() {
    check_with(|| after_typing("482193"), &[("482193, 14821930, 0.482193", "*, 14821930, 0.482193")]);
}

#[test]
fn the_start_of_a_password_that_is_being_typed_is_forgotten() {
    let masker = Masker::default();
    (1.."Elephants9".len() + 1).for_each(|end| masker.learn(&with_role(&"Elephants9"[..end], Role::Password)));
    assert_eq!(masker.show(&"Elephant, Elephants9".into()), format!("Elephant, {MASK}"));
}

#[test]
fn what_a_cut_has_left_of_a_secret_is_masked() {
    check_with(
        || after_typing("x9Kq2Lm8Zp4Rt7Vw1"),
        &[
            ("a x9Kq2Lm8... <truncated, 9 more bytes>", "a *... <truncated, 9 more bytes>"),
            ("{t: \"x9Kq2L…t7Vw1\"}", "{t: \"*\"}"),
        ],
    );
}

#[test]
fn a_value_found_under_a_name_is_masked_earlier_in_the_same_text() {
    check(&[(r#"/files/q8Zr2k7Lp {"access_token":"q8Zr2k7Lp"}"#, r#"/files/* {"access_token":"*"}"#)]);
}

#[test]
fn a_translation_found_under_a_name_is_not_remembered() {
    check(&[(r#"{"password":"Adgangskode"} Adgangskode"#, r#"{"password":"*"} Adgangskode"#)]);
}

#[test]
fn session_cookies_are_remembered_unlike_other_cookies() {
    let masker = Masker::default();
    let cart = "0b1f6c1e-8a52-4c3d-9e7f-2a6b5c4d3e2f";
    masker.learn(&with_role(&format!("_shop=s%3Aq8Zr2k7Lp0Xy5Wm3; cart_id={cart}"), Role::Header("cookie".into())));
    assert_eq!(masker.show(&format!("s:q8Zr2k7Lp0Xy5Wm3 {cart}").into()), format!("{MASK} {cart}"));
}

#[test]
fn the_password_of_basic_authorization_is_remembered() {
    let masker = Masker::default();
    masker.learn(&with_role("Basic YWRhOmh1bnRlcjI=", Role::Header("authorization".into())));
    assert_eq!(masker.show(&"ada hunter2".into()), format!("ada {MASK}"));
}

#[test]
fn a_flood_of_tokens_pushes_out_old_tokens_but_no_password() {
    let masker = after_typing("hunter2");
    (0..10_000).for_each(|number| masker.learn(&format!("token=flood{number}x").into()));
    assert_eq!(masker.show(&"hunter2 flood0x flood9999x".into()), format!("{MASK} flood0x {MASK}"));
}

#[test]
fn a_secret_in_binary_data_is_masked_at_its_length() {
    let shown = after_typing("hunter2").show(&Untrusted::binary(b"\xff\x07hunter2\xfe".to_vec()));
    assert_eq!(shown, Masker::default().show(&Untrusted::binary(b"\xff\x07*******\xfe".to_vec())));
}

fn after_keystrokes(passwords: &[&str]) -> Masker {
    let masker = Masker::default();
    for password in passwords {
        (1..=password.len()).for_each(|end| masker.learn(&with_role(&password[..end], Role::Password)));
    }
    masker
}

#[test]
fn a_name_that_a_typed_password_begins_with_is_shown() {
    check_with(
        || after_keystrokes(&["john.doe@2024!"]),
        &[("john.doe@example.com john.doe@2024!", "john.doe@example.com *")],
    );
}

#[test]
fn an_old_password_outlasts_a_longer_new_one() {
    check_with(|| after_keystrokes(&["Tractor-7", "Tractor-78"]), &[("Tractor-7 Tractor-78", "* *")]);
}

#[test]
fn a_typed_password_that_reads_like_a_status_is_masked() {
    for password in ["StrongPassword", "OkComputer", "135790000"] {
        assert_eq!(after_typing(password).show(&format!("bad login {password}").into()), format!("bad login {MASK}"));
    }
}

#[test]
fn a_short_password_is_masked_as_a_parameter() {
    check_with(
        || after_typing("hunter"),
        &[("The hunter: /in?u=&clave=hunter [200]", "The hunter: /in?u=&clave=* [200]")],
    );
}

#[test]
fn an_authorization_code_is_remembered() {
    let code = "0b1f6c1e-8a52-4c3d-9e7f-2a6b5c4d3e2f";
    check(&[(format!("exchanging {code} from /cb?code={code}"), "exchanging * from /cb?code=*")]);
}

#[test]
fn ordinary_values_under_a_credentials_name_are_not_remembered() {
    for (name, value) in [
        ("auth", "google-oauth2"),
        ("token", "web-prod-01"),
        ("session_id", "0b1f6c1e-8a52-4c3d-9e7f-2a6b5c4d3e2f"),
        ("session", "ada1985@example.com"),
        ("fromToken", "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"),
        ("resetPassword", "Passwortwiederherstellung"),
    ] {
        let masker = Masker::default();
        masker.learn(&format!(r#"{{"{name}":"{value}"}}"#).into());
        assert_eq!(masker.show(&value.into()), value);
    }
}

fn knowing(body: &str) -> Masker {
    let masker = Masker::default();
    masker.learn(&body.into());
    masker
}

#[test]
fn a_flood_of_tokens_under_one_name_pushes_out_none_under_another() {
    let masker = knowing(r#"{"access_token":"q8Zr2k7Lp0Xy"}"#);
    (0..10_000).for_each(|number| masker.learn(&format!(r#"{{"csrf":"q8Zr2k{number:05}x"}}"#).into()));
    assert_eq!(masker.show(&"q8Zr2k7Lp0Xy".into()), MASK);
}

#[test]
fn a_secret_in_groups_is_masked_however_it_is_parted() {
    check_with(
        || {
            knowing(
                r#"{"secret":"JBSW Y3DP EHPK 3PXP","otp":"481937","card":"3782-822463-10005","backup_codes":["4f9c2-a71be"]}"#,
            )
        },
        &[("JBSWY3DPEHPK3PXP, jbsw-y3dp-ehpk-3pxp", "*, *"), ("481 937, 378282246310005, 4F9C2 A71BE", "*, *, *")],
    );
}

#[test]
fn the_start_of_a_random_secret_is_masked_without_a_mark_of_its_cut() {
    check_with(
        || knowing("token=x9Kq2Lm8Zp4Rt7Vw1Bn5Hs3"),
        &[("using x9Kq2Lm8Zp4Rt7Vw1B now", "using * now"), ("x9Kq2Lm8Zp4Rt7Vw1other", "x9Kq2Lm8Zp4Rt7Vw1other")],
    );
}

#[test]
fn pieces_of_a_secret_in_a_variable_are_masked() {
    let variable = |value| with_role(value, Role::Variable("".into()));
    check_with(
        || after_typing("blue Tractor\"91"),
        &[
            (variable("ctor\"91"), "*"),
            (variable(r#"{words: ["blue", "Tractor\"91"], mode: "fast"}"#), r#"{words: ["blue", "*"], mode: "fast"}"#),
            (variable(r#"["b", "l", "u", "e", " ", "T", "r", "a", …]"#), r#"["*", …]"#),
            (variable(r#"{0: "b", 1: "l", 2: "u", 3: "e", 4: " ", 5: "T", 6: "r", 7: "a", …}"#), r#"{0: "*", …}"#),
            (variable("[98, 108, 117, 101, 32, 84, 114, 97, …]"), "[*, …]"),
            (variable(r#"["a", "b", "c", "d"] [1, 2, 3, 4]"#), r#"["a", "b", "c", "d"] [1, 2, 3, 4]"#),
        ],
    );
}

#[test]
fn a_short_password_that_is_spread_is_masked_in_any_text() {
    check_with(|| after_typing("hunter"), &[(r#"got ["h","u","n","t","e","r"]"#, r#"got ["*"]"#)]);
}

#[test]
fn a_guess_hides_a_value_only_where_it_stands() {
    for guess in [with_role("ab12cd81", Role::Doubtful("".into())), r#"{"pin_code":"560034"}"#.into()] {
        let masker = Masker::default();
        assert!(masker.show(&guess).contains(MASK));
        assert_eq!(masker.show(&"ab12cd81 560034".into()), "ab12cd81 560034");
    }
}

#[test]
fn a_random_password_is_masked_though_the_page_has_shown_it() {
    let masker = Masker::default();
    masker.learn(&with_role("Use x9Kq2Lm8Zp4R", Role::Public));
    masker.learn(&with_role("x9Kq2Lm8Zp4R", Role::Password));
    assert_eq!(masker.show(&"x9Kq2Lm8Zp4R".into()), MASK);
}

#[test]
fn a_postcode_under_the_name_of_a_pin_is_not_remembered() {
    check_with(|| knowing(r#"{"pin_code":"560034"}"#), &[("Bengaluru 560034", "Bengaluru 560034")]);
}

#[test]
fn recovery_codes_are_remembered() {
    check_with(
        || knowing(r#"{"recovery_codes":["4f9c2-a71be","kqzwx-mtrpl"]}"#),
        &[("4f9c2-a71be or kqzwx-mtrpl", "* or *")],
    );
}

#[test]
fn a_key_is_masked_though_the_page_parts_it_into_groups() {
    check_with(|| knowing(r#"{"secret":"JBSWY3DPEHPK3PXP"}"#), &[("Enter jbsw-y3dp-ehpk-3pxp", "Enter *")]);
}
