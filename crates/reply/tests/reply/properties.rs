//! `scripts/fuzz` makes a long run of these.

use fastrand::Rng;

use super::*;

fn rounds() -> usize {
    std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap())
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Pieces that the finders react to, in any order.
fn jumble(random: &mut Rng) -> String {
    #[rustfmt::skip]
    let pieces = [
        "token", "password", "key", "pin", "cookie", "name", "value", "Authorization", "Bearer ", "hunter2", "x9Kq2Lm8Zp4Rt7Vw1",
        "1234", "abc", "=", "=", ":", ": ", "\"", "\"", "'", "\\", "\\\"", "\\u00", "%22", "%3D", "%", "&", "&quot;", "?", ";", ",",
        " ", " ", "\n", "\r\n\r\n", "{", "}", "[", "]", "<", ">", "</", "://", "@", "/", ".", "...", "…", "é", "🙂", "eyJhbGciOiJ9",
        "sk_live_", "-----BEGIN PRIVATE KEY-----", MASK, "${secret:", "Y3DP ", "Y3DP Y3DP Y3DP ", "\"h\",", "pin_code",
    ];
    (0..random.usize(..16)).map(|_| pick(random, &pieces)).collect()
}

#[test]
fn masking_is_idempotent() {
    let mut random = Rng::with_seed(1);
    for _ in 0..rounds() {
        let (masker, text) = (after_typing("hunter2"), jumble(&mut random));
        let once = masker.show(&text.as_str().into());
        assert_eq!(masker.show(&once.as_str().into()), once, "from {text:?}");
    }
}

#[test]
fn what_is_not_masked_stays_in_its_order() {
    let mut random = Rng::with_seed(2);
    for _ in 0..rounds() {
        let text = jumble(&mut random);
        let shown = after_typing("hunter2").show(&text.as_str().into());
        let mut rest = text.as_str();
        // The quotes around the mask of a number are the only addition.
        for kept in shown.split(MASK).map(|kept| kept.trim_matches(['"', '\\', '%', '2', '&', 'q', 'u', 'o', 't', ';']))
        {
            let at = rest.find(kept).unwrap_or_else(|| panic!("{text:?} became {shown:?}"));
            rest = &rest[at + kept.len()..];
        }
    }
}

#[test]
fn a_secret_goes_whole_with_nothing_around_it() {
    #[rustfmt::skip]
    let places = [
        "{\"n\":1,\"password\":\"@\",\"m\":2}", "https://a/?n=1&api_key=@&m=2", "a=1;pass=@;b=3", "token @", "Bearer @",
        "{\"s\":\"{\\\"secret\\\":\\\"@\\\"}\"}", "/?next=%2F%3Ftoken%3D@%26m%3D2", "<input name=csrf value=\"@\" id=a>",
        "login(password: \"@\", remember: true)", "{apiKey: '@'}", "Cookie: lang=en; sid=@; theme=dark", "<Token>@</Token>",
    ];
    let (corpus, mut random): (Vec<_>, _) = (include_str!("ordinary.txt").lines().collect(), Rng::with_seed(3));
    for _ in 0..rounds() {
        let secret: String = (0..random.usize(4..40)).flat_map(|_| [random.alphabetic(), random.digit(10)]).collect();
        let (before, place, after) =
            (pick(&mut random, &corpus), pick(&mut random, &places), pick(&mut random, &corpus));
        let text = |value: &str| format!("{before}\n{}\n{after}", place.replace('@', value));
        assert_eq!(Masker::default().show(&text(&secret).into()), text(MASK));
    }
}

#[test]
fn a_clip_never_shows_part_of_a_secret() {
    let mut random = Rng::with_seed(4);
    for _ in 0..rounds() {
        let text = format!("{} Q7Q7Q7Q7Q7Q7 {}", jumble(&mut random), jumble(&mut random));
        let clipped = Untrusted::from(text.as_str()).clip(random.usize(..text.len()));
        assert!(!after_typing("Q7Q7Q7Q7Q7Q7").show(&clipped).contains('Q'), "{text:?}");
    }
}

/// A scan that went back over such a text would take hours.
#[test]
fn repetitive_text_is_masked_to_its_end() {
    #[rustfmt::skip]
    let pieces = [
        ";a=1", "?a=", "key=", "key:\"", "key:[", "key:{'", "cookie:", "cookie=a;", "<key ", "<pin>", "eyJ-", "eyJa.", "sk-", "://",
        "Bearer ", "%25", "\\", "name=pin value=", "hunter", "x9Kq2…", "-----BEGIN ", "a", "key=.", "key ", "Y3DP ",
        "\"a\",", "${secret:",
    ];
    for piece in pieces {
        let text = piece.repeat(100_000 / piece.len()) + "\nhunter2";
        assert!(after_typing("hunter2").show(&text.into()).ends_with(MASK), "{piece}");
    }
}
