//! The hashes by which a page pins its scripts. The browser would refuse such a script once it is rewritten.

use std::collections::HashSet;

use base64::prelude::*;
use sha2::{Digest, Sha256, Sha384, Sha512};

const ALGORITHMS: [&str; 3] = ["sha256-", "sha384-", "sha512-"];
/// In base64, the shortest has this many digits.
const MIN_DIGITS: usize = 43;

/// Those that a text names, be it in an attribute, an import map, a policy or a bundler's table.
pub(crate) fn named_in(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("sha").filter_map(|(at, _)| {
        let (algorithm, rest) =
            text[at..].split_at_checked(ALGORITHMS[0].len()).filter(|(it, _)| ALGORITHMS.contains(it))?;
        let digits = rest.split(|it: char| !it.is_ascii_alphanumeric() && !"+/-_".contains(it)).next()?;
        (MIN_DIGITS..=2 * MIN_DIGITS)
            .contains(&digits.len())
            .then(|| algorithm.to_owned() + &digits.replace('-', "+").replace('_', "/"))
    })
}

pub(crate) fn is_pinned(code: &str, digests: &HashSet<String>) -> bool {
    let has =
        |algorithm: &str, hash: &[u8]| digests.contains(&format!("{algorithm}{}", BASE64_STANDARD_NO_PAD.encode(hash)));
    let [short, middle, long] = ALGORITHMS;
    !digests.is_empty()
        && (has(short, &Sha256::digest(code)) || has(middle, &Sha384::digest(code)) || has(long, &Sha512::digest(code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const POLICY: &str = "script-src 'sha256-qznLcsROx4GACP2dm0UCKCzCG+HiZ1guq6ZZDob/Tng='";

    #[test]
    fn a_script_is_known_by_the_hash_in_a_policy() {
        assert!(is_pinned("alert('Hello, world.');", &named_in(POLICY).collect()));
    }

    #[test]
    fn another_script_is_not() {
        assert!(!is_pinned("alert(1)", &named_in(POLICY).collect()));
    }
}
