//! Which names tell of a credential, and of what kind.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Password,
    /// A password that is a row of words.
    Phrase,
    Token,
    /// A token that comes after a scheme, such as `Bearer`.
    Authorization,
    /// Digits are the secret: a PIN, a one-time code, a card number.
    Code,
    /// A PIN, or else a postcode, which India calls a PIN code.
    PinCode,
    /// Also names a talk or an object, so a word is no secret.
    Session,
    /// Mostly names something harmless, so only a random value is a secret.
    Vague,
    /// Any number, of which only that of a payment card is a secret.
    Number,
    /// A list of cookies.
    Cookies,
}

/// Only the end of a longer name is read.
const MAX_NAME_BYTES: usize = 64;

/// The words of a name in any convention, in lower case. Kept on the stack, as every key of a body comes here.
pub struct Words {
    letters: [u8; MAX_NAME_BYTES],
    ends: [u8; MAX_NAME_BYTES],
    count: usize,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let name = &name.as_bytes()[name.len().saturating_sub(MAX_NAME_BYTES)..];
        let mut words = Self { letters: [0; MAX_NAME_BYTES], ends: [0; MAX_NAME_BYTES], count: 0 };
        let mut length = 0;
        for (at, byte) in name.iter().enumerate().filter(|(_, byte)| byte.is_ascii_alphabetic()) {
            let before = at.checked_sub(1).map_or(b' ', |at| name[at]);
            let starts_hump = byte.is_ascii_uppercase()
                && (before.is_ascii_lowercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase));
            words.count += usize::from(!before.is_ascii_alphabetic() || starts_hump);
            words.letters[length] = byte.to_ascii_lowercase();
            length += 1;
            words.ends[words.count - 1] = length as u8;
        }
        words
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        (0..self.count).map(|at| {
            let start = at.checked_sub(1).map_or(0, |at| self.ends[at]);
            str::from_utf8(&self.letters[start.into()..self.ends[at].into()]).unwrap_or_default()
        })
    }
}

/// The last word that says what a thing is decides: `user_password` is one, and `password_changed_at` is a time.
pub fn kind_of(name: &str) -> Option<Kind> {
    let words = Words::of(name);
    let mut from_end = words.iter().rev().skip_while(|word| is_qualifier(word));
    let (last, before) = (from_end.next()?, from_end.clone().next());
    let kind = kind_of_word(last, before).or_else(|| {
        let is_strong = |word| matches!(kind_of_word(word, None), Some(Kind::Password | Kind::Token | Kind::Session));
        (from_end.any(is_strong) && !is_description(last)).then_some(Kind::Vague)
    });
    if words.iter().next().is_some_and(is_question) { None } else { kind }
}

/// For a segment of a URL's path, as in `/reset/…`. What follows `/session/` or `/pin/` is mostly an id.
pub fn kind_of_segment(segment: &str) -> Option<Kind> {
    match kind_of(segment) {
        kind @ Some(Kind::Token | Kind::Password) => kind,
        _ => matches!(segment, "reset" | "magic" | "magic-link" | "verify" | "activate" | "invite")
            .then_some(Kind::Vague),
    }
}

#[rustfmt::skip]
fn kind_of_word(word: &str, before: Option<&str>) -> Option<Kind> {
    Some(match (word, before.unwrap_or_default()) {
        ("password" | "passwords" | "passwd" | "pwd" | "pw" | "passcode" | "passwort" | "kennwort" | "senha", _) => Kind::Password,
        ("passphrase" | "mnemonic", _) | ("phrase", "pass" | "seed" | "recovery" | "secret") => Kind::Phrase,
        ("authorization", _) => Kind::Authorization,
        ("token" | "tokens", "page" | "next" | "prev" | "previous" | "continuation" | "pagination" | "sync" | "design"
            | "color" | "colour" | "theme" | "prompt" | "completion" | "input" | "output" | "cached" | "reasoning") => return None,
        ("pass", "boarding" | "render" | "day" | "season" | "first" | "second" | "last") => return None,
        ("token" | "tokens" | "secret" | "secrets" | "pass" | "jwt" | "csrf" | "xsrf" | "bearer" | "credential"
            | "credentials" | "creds" | "samlresponse", _) | ("verifier", "code") | ("response", "saml") | ("assertion", "client") => Kind::Token,
        ("key" | "keys", "api" | "access" | "secret" | "private" | "auth" | "session" | "signing" | "encryption"
            | "subscription" | "master" | "client" | "app" | "application" | "admin" | "account" | "service"
            | "functions" | "shared" | "stream" | "recovery" | "consumer" | "server") => Kind::Token,
        ("key" | "keys", "public" | "publishable" | "site" | "idempotency" | "cache" | "sort" | "primary" | "foreign"
            | "partition" | "object" | "storage" | "row" | "query" | "issue" | "project" | "file" | "websocket") => return None,
        ("code", "pin") | ("pincode", _) => Kind::PinCode,
        ("code" | "codes", "auth" | "authorization" | "verification" | "recovery" | "backup" | "access" | "security" | "sms"
            | "mfa" | "fa" | "otp" | "totp" | "reset" | "login" | "secret" | "activation" | "device" | "time" | "pass" | "oob") => Kind::Code,
        ("otp" | "totp" | "hotp" | "pin" | "cvv" | "cvc" | "csc" | "ssn" | "cardnumber" | "creditcard" | "ccnumber", _)
            | ("number" | "num" | "no", "card" | "cc") | ("card", "credit") => Kind::Code,
        ("session" | "sess" | "sid" | "auth" | "authentication", _) | ("id", "session" | "sess")
            | ("key" | "keys", "license" | "licence") => Kind::Session,
        ("key" | "keys" | "signature" | "sig" | "hmac" | "ticket" | "assertion", _) | ("code", "") => Kind::Vague,
        ("number" | "pan" | "card" | "cc", _) | ("details", "card") => Kind::Number,
        ("cookie" | "cookies", _) => Kind::Cookies,
        // Names such as `csrftoken` and `PHPSESSID` show no boundary between their words.
        _ if word.len() < 6 => return None,
        _ if word.ends_with("password") || word.ends_with("passwd") => Kind::Password,
        _ if word.ends_with("pagetoken") => return None,
        _ if ["token", "secret", "apikey", "accesskey", "privatekey", "secretkey", "authkey"].iter().any(|end| word.ends_with(end)) => Kind::Token,
        _ if ["sessid", "sessionid", "session"].iter().any(|end| word.ends_with(end)) => Kind::Session,
        _ => return None,
    })
}

/// A word that leaves the thing what it was: `password_confirmation`, `tokenValue`.
#[rustfmt::skip]
fn is_qualifier(word: &str) -> bool {
    matches!(word, "value" | "val" | "str" | "string" | "hash" | "digest" | "confirm" | "confirmation" | "again" | "repeat"
        | "new" | "old" | "raw" | "plain" | "base" | "b" | "v" | "prod" | "live")
}

/// A word that makes it a fact about a credential: `token_type`, `secretName`.
#[rustfmt::skip]
fn is_description(word: &str) -> bool {
    matches!(word, "id" | "ids" | "uuid" | "at" | "on" | "time" | "date" | "type" | "kind" | "name" | "url" | "uri" | "endpoint"
        | "path" | "file" | "address" | "label" | "title" | "hint" | "policy" | "error" | "message" | "status" | "state"
        | "version" | "method" | "provider" | "domain" | "user" | "email" | "class" | "ref" | "arn" | "js" | "css" | "ts")
}

/// A first word that makes it a flag, a count, a complaint or a search: `hasPassword`, `max_tokens`, `Unexpected token`.
#[rustfmt::skip]
fn is_question(word: &str) -> bool {
    matches!(word, "is" | "has" | "show" | "hide" | "needs" | "requires" | "forgot" | "min" | "max" | "num" | "total" | "unexpected"
        | "search" | "filter" | "find")
}
