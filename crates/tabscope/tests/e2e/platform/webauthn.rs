use serde_json::json;

use crate::support::*;

const PASSKEYS: &str = "<script>
    const challenge = new Uint8Array(16), outcome = promise => promise.then(it => it.authenticatorAttachment, it => it.name);
    const register = () => outcome(navigator.credentials.create({publicKey: {challenge, rp: {name: 'Shop'},
        user: {id: challenge, name: 'ann', displayName: 'Ann'}, pubKeyCredParams: [{type: 'public-key', alg: -7}],
        authenticatorSelection: {residentKey: 'preferred'}}}));
    const signIn = () => outcome(navigator.credentials.get({publicKey: {challenge, userVerification: 'required'}}));
    </script>";

#[test]
fn a_virtual_authenticator_registers_and_signs_in_until_it_is_taken_away() {
    let (site, server) = (Site::start(), Server::start(&["--categoryWebauthn"]));
    site.page("/", PASSKEYS);
    // An IP address cannot be a relying party.
    let page = server.open(format!("http://localhost:{}/", site.port()));
    let available = || server.eval(page, "() => PublicKeyCredential.isUserVerifyingPlatformAuthenticatorAvailable()");
    let without = available();

    server.ok("configure_webauthn", json!({"enabled": true}));
    assert_eq!(available(), true);
    assert_eq!(server.eval(page, "() => register()"), "platform");
    server.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(server.ok("configure_webauthn", json!({"enabled": true, "isUserVerified": false})), "kept: 1");
    assert_eq!(server.eval(page, "() => signIn()"), "NotAllowedError");
    server.ok("configure_webauthn", json!({"enabled": true, "isUserVerified": true}));
    assert_eq!(server.eval(page, "() => signIn()"), "platform");

    let impossible = json!({"enabled": true, "protocol": "u2f", "hasResidentKey": true});
    assert_has!(server.err("configure_webauthn", impossible), "u2f has no resident keys");
    assert_has!(server.ok("configure_webauthn", json!({"enabled": true, "protocol": "u2f"})), "usb", "dropped");
    assert_eq!(server.eval(page, "() => register()"), "cross-platform");
    for transport in ["nfc", "ble", "hybrid", "internal"] {
        server.ok("configure_webauthn", json!({"enabled": true, "protocol": "ctap2", "transport": transport}));
    }
    server.ok("configure_webauthn", json!({"enabled": false}));
    assert_eq!(available(), without);
}
