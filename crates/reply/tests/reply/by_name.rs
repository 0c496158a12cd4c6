use super::*;

#[test]
fn fields_of_json_are_masked() {
    check(&[
        (r#"{"password":"$ecret1","pin":9876,"max_tokens":5}"#, r#"{"password":"*","pin":"*","max_tokens":5}"#),
        (r#"{"user_pass":"swordfish","totp":"482193"}"#, r#"{"user_pass":"*","totp":"*"}"#),
        (r#"{"card_number":"4242 4242 4242 4242","cvv":123}"#, r#"{"card_number":"*","cvv":"*"}"#),
        (
            "{\n  \"clientSecret\" :\n    \"a\\\"bc\",\n  \"n\": 1\n}",
            "{\n  \"clientSecret\" :\n    \"*\",\n  \"n\": 1\n}",
        ),
        (r#"{"password_confirmation":"pa ss1","API key":"abc-def"}"#, r#"{"password_confirmation":"*","API key":"*"}"#),
        (r#"{"mnemonic":"army van defense carry jealous"}"#, r#"{"mnemonic":"*"}"#),
        (r#"{"session":"9f8e7d6c5b4a","key":"a1B2c3D4e5F6g7H8"}"#, r#"{"session":"*","key":"*"}"#),
        (r#"{"authorization":"Basic YWRhOnB3"}"#, r#"{"authorization":"Basic *"}"#),
        (r#"{"cookie":"theme=dark; _shop=q8Zr2"}"#, r#"{"cookie":"theme=dark; _shop=*"}"#),
        (r#"{"token":"cut-sh"#, r#"{"token":"*"#),
    ]);
}

#[test]
fn only_the_secrets_within_a_group_are_masked() {
    check(&[
        (r#"{"tokens":["abc1","def2"],"auth":{"user":"ada"}}"#, r#"{"tokens":["*","*"],"auth":{"user":"ada"}}"#),
        (
            r#"{"credentials":{"user":"ada","blob":"x9Kq2Lm8Zp4Rt7Vw1"},"n":[1]}"#,
            r#"{"credentials":{"user":"ada","blob":"*"},"n":[1]}"#,
        ),
        (r#"{token: {value: "abcdef", scope: "read"}}"#, r#"{token: {value: "*", scope: "read"}}"#),
    ]);
}

#[test]
fn a_value_beside_its_name_is_masked() {
    check(&[
        (
            r#"[{"name":"password","value":"abcd"},{"name":"q","value":"abcd"}]"#,
            r#"[{"name":"password","value":"*"},{"name":"q","value":"abcd"}]"#,
        ),
        (r#"localStorage.setItem('token', 'a1b2c3d4')"#, r#"localStorage.setItem('token', '*')"#),
        (
            "Content-Disposition: form-data; name=\"pwd\"\r\n\r\nabcd\r\n--x",
            "Content-Disposition: form-data; name=\"pwd\"\r\n\r\n*\r\n--x",
        ),
    ]);
}

#[test]
fn parameters_are_masked() {
    check(&[
        ("Shop (http://a/?q=1&token=a,b(c)d) [selected]", "Shop (http://a/?q=1&token=*) [selected]"),
        ("Join at https://meet/j?pwd=room42 on Monday", "Join at https://meet/j?pwd=* on Monday"),
        ("/cb?code=4/0AX4XfWh8k2&state=x#access_token=abc", "/cb?code=*&state=x#access_token=*"),
        ("user%5Bpassword%5D=swordfish&user[pin]=1234&n=1", "user%5Bpassword%5D=*&user[pin]=*&n=1"),
        ("/a;jsessionid=1A2B3C4D5E?x=1", "/a;jsessionid=*"),
        ("/reset/token/x9Kq2Lm8Zp4Rt7Vw1/confirm", "/reset/token/*/confirm"),
    ]);
}

#[test]
fn nothing_beside_a_secret_is_lost() {
    check(&[
        ("a=1;pass=2;b=3", "a=1;pass=2;b=3"),
        ("a=1;pass=hunter2;b=3", "a=1;pass=*;b=3"),
        ("theme=dark; session=abc123def; lang=en", "theme=dark; session=*; lang=en"),
        ("login user=ada password=p&ss,w0rd took=3ms", "login user=ada password=* took=3ms"),
        ("{token:abc123def,n:1}", "{token:*,n:1}"),
        ("The token is abc123def. Use it.", "The token is *. Use it."),
    ]);
}

#[test]
fn escaped_fields_are_masked_in_their_own_spelling() {
    check(&[
        ("http://a/?next=%2F%3Fapi_key%3Dabc%26n%3D1&m=2", "http://a/?next=%2F%3Fapi_key%3D*%26n%3D1&m=2"),
        (r#"{"s":"{\"password\":\"abcd\",\"pin\":1234}"}"#, r#"{"s":"{\"password\":\"*\",\"pin\":\"*\"}"}"#),
        (
            "<div data-props=\"{&quot;apiKey&quot;:&quot;abcd&quot;}\">",
            "<div data-props=\"{&quot;apiKey&quot;:&quot;*&quot;}\">",
        ),
        ("?v=%7B%22token%22%3A%22abcd%22%7D", "?v=%7B%22token%22%3A%22*%22%7D"),
        (
            r#"{"query":"mutation { login(password:\"abcd\") { id } }"}"#,
            r#"{"query":"mutation { login(password:\"*\") { id } }"}"#,
        ),
    ]);
}

#[test]
fn markup_is_masked() {
    check(&[
        (r#"<meta content="abc" name="csrf-token">"#, r#"<meta content="*" name="csrf-token">"#),
        (
            "<input type=password value='ab1'><input name=q value=abc>",
            "<input type=password value='*'><input name=q value=abc>",
        ),
        (
            r#"<div id="password" data-api-key="abc">Password</div>"#,
            r#"<div id="password" data-api-key="*">Password</div>"#,
        ),
        ("<w:Password Type=x>abc</w:Password><user>ada</user>", "<w:Password Type=x>*</w:Password><user>ada</user>"),
        (r#"{"html":"<input name=\"csrf\" value=\"abc\">"}"#, r#"{"html":"<input name=\"csrf\" value=\"*\">"}"#),
    ]);
}

#[test]
fn source_code_and_logs_are_masked() {
    check(&[
        (r#"const config = {apiKey: "abcd", region: 'eu'};"#, r#"const config = {apiKey: "*", region: 'eu'};"#),
        (
            "window.CSRF_TOKEN = `abcd`; headers['X-Api-Key'] = 'abcd'",
            "window.CSRF_TOKEN = `*`; headers['X-Api-Key'] = '*'",
        ),
        (r#"Map(1) {"password" => "hunter"}"#, r#"Map(1) {"password" => "*"}"#),
        ("token abc123def", "token *"),
        ("DB_PASSWORD=swordfish\npassword: swordfish\n", "DB_PASSWORD=*\npassword: *\n"),
        ("Your API key: abcd-1234-efgh", "Your API key: *"),
        ("curl -H 'Authorization: Basic YWRhOnB3' -v", "curl -H 'Authorization: Basic *' -v"),
    ]);
}

#[test]
fn headers_keep_their_schemes_and_attributes() {
    let header = |name: &str, value| with_role(value, Role::Header(name.into()));
    check(&[
        (header("Authorization", "Custom abc def"), "Custom *"),
        (header("Authorization", "plain"), "*"),
        (header("Authorization", "Bearer undefined"), "Bearer undefined"),
        (header("Cookie", "theme=dark; s=abc123; sid=1"), "theme=dark; s=*; sid=*"),
        (header("Set-Cookie", "a=b; Path=/shop; Max-Age=3600; HttpOnly"), "a=*; Path=/shop; Max-Age=3600; HttpOnly"),
        (header("X-Shop-Key", "abcd"), "*"),
        (header("Idempotency-Key", "a1B2c3D4e5F6g7H8"), "a1B2c3D4e5F6g7H8"),
        (header("Access-Control-Allow-Headers", "authorization"), "authorization"),
        (header("Sec-WebSocket-Protocol", "chat, a1B2c3D4e5F6g7H8"), "chat, *"),
        (header("WWW-Authenticate", r#"Bearer error="invalid_token""#), r#"Bearer error="invalid_token""#),
    ]);
}

#[test]
fn a_stored_entry_is_judged_by_its_key() {
    let entry = |name: &str, value| with_role(value, Role::Field(name.into()));
    check(&[
        (entry("access_token", "abcd"), "*"),
        (entry("token", r#""abcd""#), r#""*""#),
        (entry("auth", r#"{"user":"ada","refreshToken":"abcd"}"#), r#"{"user":"ada","refreshToken":"*"}"#),
        (entry("anything", "Bearer abcdefghij"), "Bearer *"),
        (entry("token_expires_at", "1767225600"), "1767225600"),
    ]);
}

#[test]
fn a_long_token_is_masked_some_words_after_its_name() {
    let rows = [
        "[auth] token refreshed: *",
        "Got access token for ada: *.",
        "API key:\n*",
        "<dt>Access token</dt><dd>*</dd>",
        r#"<textarea name="api_key">*</textarea>"#,
        r#"{"label":"API key","value":"*"}"#,
        "/magic-link/*?oobCode=*",
    ];
    check(&rows.map(|row| (row.replace('*', "Vt4kQ9zLw2Xe7RbN5cHs8Ju1"), row)));
}

#[test]
fn a_card_is_known_by_its_checksum() {
    check(&[
        ("card[number]=4000056655665556", "card[number]=*"),
        (
            r#"{"number":"4000 0566 5566 5556"},{"number":4000056655665558}"#,
            r#"{"number":"*"},{"number":4000056655665558}"#,
        ),
    ]);
}

#[test]
fn basic_credentials_need_no_name() {
    check(&[(r#"["x","Basic YWRhOmh1bnRlcjI="] Basic plan"#, r#"["x","Basic *"] Basic plan"#)]);
}

#[test]
fn long_runs_of_parameters_come_through_whole() {
    for text in [";a=1".repeat(79_000), "?a=".repeat(100_000)] {
        assert!(Masker::default().show(&text.as_str().into()) == text);
    }
}

#[test]
fn ordinary_data_under_a_credentials_name_is_shown() {
    let body = r#"{"code":"INSUFFICIENT_FUNDS","errors":{"password":["is too short"]},"key":"PLATFORM-12345",
        "tests":{"pass":41},"session":"Morning keynote","password_changed_at":"2026-03-31T10:00:00Z"}"#;
    check(&[(body, body)]);
}
