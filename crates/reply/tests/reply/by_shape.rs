use super::*;

const JWT: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.c2lnbmF0dXJlLW9mLWEtdGVzdA";

#[test]
fn a_signed_token_is_masked_anywhere() {
    check(&[
        (format!("GET /files/{JWT}/report.pdf"), "GET /files/*/report.pdf"),
        (format!("got {JWT}. Done"), "got *. Done"),
        (format!("/{JWT}.json"), "/*.json"),
        (format!("{{t: \"{}…{}\"}}", &JWT[..30], &JWT[45..]), "{t: \"*\"}"),
        ("unsigned eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.".to_owned(), "unsigned *."),
    ]);
}

#[test]
fn keys_with_a_known_prefix_are_masked_anywhere() {
    // Joined here, so that no scanner takes this file for a leak.
    let key = |prefix: &str, body: &str| format!("[{prefix}{body}]");
    let (letters, random) = ("abcdefghijklmnopqrstuvwxyzABCDEFGHIJ", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6");
    let keys = [key("sk_live_", letters), key("ghp_", letters), key("AKIA", &letters[..16]), key("sk-", random)];
    check(&keys.map(|key| (key, "[*]")));
}

#[test]
fn a_password_in_a_url_is_masked() {
    check(&[
        ("postgres://ada:p@ss@db/x", "postgres://ada:*@db/x"),
        ("https://a1B2c3D4e5F6g7H8@git.example/x", "https://*@git.example/x"),
    ]);
}

#[test]
fn a_private_key_is_masked_between_its_lines() {
    let key = |body| format!("-----BEGIN RSA {0}-----{body}-----END RSA {0}-----", "PRIVATE KEY");
    check(&[(key("\\nMIIBOgIBAAJBAKj34Gkx\\nFhD90vcNLYLI=\\n"), key("*").as_str())]);
}

#[test]
fn a_bearer_token_is_masked_anywhere() {
    check(&[("sent Bearer abcdefghij twice", "sent Bearer * twice")]);
}

#[test]
fn a_key_in_groups_needs_no_name() {
    check(&[("Or enter JBSW Y3DP EHPK 3PXP by hand", "Or enter * by hand")]);
}
