//! A virtual authenticator for passkey flows.

use tabscope_platform::webauthn::{self, Authenticator, Credentials};

use crate::prelude::*;

pub static CATEGORY: Category = Category::new("WebAuthn", "categoryWebauthn", false, "Offer configure_webauthn");

const CONFIGURE_WEBAUTHN: &str = "configure_webauthn";

pub fn tools() -> Vec<Tool> {
    let description = "Give the page a virtual authenticator that answers passkey prompts, or take it away. \
                       Options left out stay as they are; at first: ctap2, internal, and true for the rest.";
    vec![Tool::on_page(CONFIGURE_WEBAUTHN, &CATEGORY, description, configure)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Protocol {
    Ctap2,
    U2f,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Internal,
    Usb,
    Nfc,
    Ble,
    Hybrid,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Configure {
    enabled: bool,
    protocol: Option<Protocol>,
    transport: Option<Transport>,
    has_resident_key: Option<bool>,
    has_user_verification: Option<bool>,
    /// Whether verification succeeds. Changing only this keeps the credentials
    is_user_verified: Option<bool>,
}

impl Configure {
    fn authenticator(&self, current: Option<Authenticator>) -> Result<Authenticator> {
        let protocol = match self.protocol {
            Some(Protocol::Ctap2) => "ctap2",
            Some(Protocol::U2f) => "u2f",
            None => current.map_or("ctap2", |current| current.protocol),
        };
        let is_modern = protocol == "ctap2";
        let base = current.filter(|current| current.protocol == protocol).unwrap_or(Authenticator {
            protocol,
            transport: if is_modern { "internal" } else { "usb" },
            has_resident_key: is_modern,
            has_user_verification: is_modern,
            is_user_verified: is_modern,
        });
        let wanted = Authenticator {
            protocol,
            transport: match self.transport {
                Some(Transport::Internal) => "internal",
                Some(Transport::Usb) => "usb",
                Some(Transport::Nfc) => "nfc",
                Some(Transport::Ble) => "ble",
                Some(Transport::Hybrid) => "hybrid",
                None => base.transport,
            },
            has_resident_key: self.has_resident_key.unwrap_or(base.has_resident_key),
            has_user_verification: self.has_user_verification.unwrap_or(base.has_user_verification),
            is_user_verified: self.is_user_verified.unwrap_or(base.is_user_verified),
        };
        let is_key = matches!(wanted.transport, "usb" | "nfc" | "ble");
        if !is_modern && (wanted.has_resident_key || wanted.has_user_verification || !is_key) {
            let why = "u2f has no resident keys or user verification, and works over usb, nfc or ble";
            return Err(Failure::invalid_arguments(CONFIGURE_WEBAUTHN, why));
        }
        Ok(wanted)
    }
}

async fn configure(cx: Cx, page: Arc<Page>, args: Configure) -> Result {
    let wanted = args.enabled.then(|| args.authenticator(webauthn::current(&page))).transpose()?;
    let credentials = webauthn::configure(&page, wanted).await?;
    match wanted {
        Some(wanted) => cx.say(format_args!("The page has a virtual authenticator: {}", serde_json::json!(wanted))),
        None => cx.say("The page has no virtual authenticator now."),
    }
    match credentials {
        Credentials::Dropped(0) => {}
        Credentials::Dropped(count) => cx.say(format_args!("Credentials dropped with the earlier one: {count}.")),
        Credentials::Kept(count) => cx.say(format_args!("Credentials kept: {count}.")),
    }
    Ok(())
}
