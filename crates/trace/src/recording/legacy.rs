//! Finds polyfills and compiler helpers for features that every current browser has.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// Below this, neither a script nor its waste is worth a finding.
const SMALLEST_BYTES: usize = 5000;
/// The first polyfill brings its library's shared runtime with it.
const POLYFILL_RUNTIME_BYTES: usize = 5000;
const POLYFILL_BYTES: usize = 1000;
const HELPER_BYTES: usize = 1000;

const BUILT_IN: [(&str, &str); 7] = [
    (
        "Array",
        "at concat copyWithin every fill filter find findIndex findLast findLastIndex flat flatMap forEach from indexOf \
         isArray join map of slice some sort toReversed toSorted toSpliced unshift",
    ),
    (
        "Object",
        "assign create entries freeze fromEntries getOwnPropertyDescriptor getOwnPropertyDescriptors getPrototypeOf \
         hasOwn is isExtensible isFrozen isSealed keys preventExtensions seal setPrototypeOf values",
    ),
    (
        "String",
        "at codePointAt endsWith fromCodePoint includes matchAll raw repeat replaceAll startsWith trim trimEnd trimStart",
    ),
    ("Math", "acosh asinh atanh cbrt clz32 cosh expm1 fround hypot imul log10 log1p log2 sign sinh tanh trunc"),
    (
        "Reflect",
        "apply construct defineProperty deleteProperty get getOwnPropertyDescriptor getPrototypeOf has isExtensible \
         ownKeys preventExtensions set setPrototypeOf",
    ),
    ("Promise", "allSettled any"),
    ("Number", "isFinite isInteger isNaN isSafeInteger parseFloat parseInt"),
];

/// What was compiled away, the message by which its helper is known, the helper's call, and the bytes per call.
const HELPERS: [(&str, &str, &str, usize); 3] = [
    ("compiled classes", "Cannot call a class as a function", "_classCallCheck", 17),
    ("compiled generators and async functions", "Generator is already running", ".wrap(", 80),
    ("compiled spread syntax", "Invalid attempt to spread non-iterable instance", "_toConsumableArray", 20),
];

/// Each captures an object and a method: assigned, defined, or exported the way core-js does it.
static DEFINITIONS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let object = BUILT_IN.map(|(object, _)| object).join("|");
    [
        format!(r#"({object})(?:\.prototype)?(?:\.|\[["'])([a-zA-Z0-9]+)(?:["']\])? ?=[^=]"#),
        format!(r#"defineProperty\(({object})(?:\.prototype)?, ?["']([a-zA-Z0-9]+)["']"#),
        format!(r#"target: ?["']({object})["'][^;]*?\}}, ?\{{[ \n]*([a-zA-Z0-9]+):"#),
    ]
    .iter()
    .filter_map(|pattern| Regex::new(pattern).ok())
    .collect()
});

#[derive(Default)]
pub struct Legacy {
    /// Such as `Array.from`. Empty unless the waste is worth a finding.
    pub features: Vec<String>,
    /// An estimate, before compression.
    pub bytes: usize,
}

pub fn scan(source: &str) -> Legacy {
    if source.len() < SMALLEST_BYTES {
        return Legacy::default();
    }
    let polyfills: BTreeSet<String> = (DEFINITIONS.iter().flat_map(|pattern| pattern.captures_iter(source)))
        .map(|found| found.extract().1)
        .filter(|[object, method]| {
            BUILT_IN.iter().any(|(name, methods)| name == object && methods.split(' ').any(|known| known == *method))
        })
        .map(|[object, method]| format!("{object}.{method}"))
        .collect();
    let mut bytes = if polyfills.is_empty() { 0 } else { POLYFILL_RUNTIME_BYTES + polyfills.len() * POLYFILL_BYTES };
    let mut features: Vec<_> = polyfills.into_iter().collect();
    for (feature, _, call, call_bytes) in HELPERS.iter().filter(|helper| source.contains(helper.1)) {
        features.push((*feature).into());
        bytes += HELPER_BYTES + source.matches(call).count() * call_bytes;
    }
    if bytes < SMALLEST_BYTES { Legacy::default() } else { Legacy { features, bytes: bytes.min(source.len()) } }
}
