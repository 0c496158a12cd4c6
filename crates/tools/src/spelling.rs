//! Guesses what a misspelt name meant.

/// The candidate that `word` is most likely a slip for, or else a part of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.8;
    let plain =
        |text: &str| text.chars().take(100).filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase();
    let word = plain(word);
    let score = |candidate: &str| {
        let likeness = strsim::jaro_winkler(&word, candidate);
        let is_part = word.len() >= 4 && candidate.contains(&word);
        if is_part { likeness.max(LEAST_LIKENESS + 0.01 + likeness / 10.0) } else { likeness }
    };
    let scored = candidates.into_iter().map(|candidate| (score(&plain(candidate)), candidate));
    scored
        .filter(|(score, _)| *score > LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
