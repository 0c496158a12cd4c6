use serde::de::IgnoredAny;

use crate::Done;
use crate::schema::domain;

domain! {
    "WebAuthn"
    commands {
        AddVirtualAuthenticator = "addVirtualAuthenticator" { options: AuthenticatorOptions } -> AddedAuthenticator;
        Disable = "disable" {} -> Done;
        Enable = "enable" { enable_ui as "enableUI": bool } -> Done;
        GetCredentials = "getCredentials" { authenticator_id: String } -> Credentials;
        SetUserVerified = "setUserVerified" { authenticator_id: String, is_user_verified: bool } -> Done;
    }
    sent {
        #[derive(Copy, PartialEq)]
        AuthenticatorOptions {
            protocol: &'static str,
            transport: &'static str,
            has_resident_key: bool,
            has_user_verification: bool,
            is_user_verified: bool,
        }
    }
    received {
        AddedAuthenticator { authenticator_id: String }
        Credentials { credentials: Vec<IgnoredAny> }
    }
}
