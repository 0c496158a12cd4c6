//! Which release a browser is, and what it therefore lacks.

use crate::cdp::browser::Version;

/// The oldest major version that the tests run on.
const OLDEST_SUPPORTED: u32 = 131;

/// What a browser can lack without refusing a command.
#[derive(Clone, Copy)]
pub enum Feature {
    NavigationStarts,
    /// Tracing what made the layout dirty. In 131 that crashes real pages.
    InvalidationTracing,
    ClosedShadowRoots,
    /// The answer to a navigation says that it is a download.
    DownloadAnswers,
    DurableBodies,
    /// Each network rule can cut its own URLs off. Before, that field is accepted and has no effect.
    NetworkRules,
}

impl Feature {
    /// The first major version that has it.
    pub fn since(self) -> u32 {
        match self {
            Self::NavigationStarts => 134,
            Self::InvalidationTracing => 138,
            Self::ClosedShadowRoots | Self::DownloadAnswers => 140,
            Self::DurableBodies => 145,
            Self::NetworkRules => 149,
        }
    }
}

/// What is lost where tabscope has no other way.
const LOSSES: [(Feature, &str); 4] = [
    (Feature::NavigationStarts, "recording the address bar and the back button"),
    (Feature::InvalidationTracing, "tracing the cause of a layout shift"),
    (Feature::ClosedShadowRoots, "reading closed shadow roots"),
    (Feature::DurableBodies, "response bodies from before a navigation"),
];

#[derive(Default)]
pub struct Release {
    /// Such as `Chrome/156.0.8078.73`.
    pub product: String,
    /// Of Chromium. `None` if the browser does not say, and is then taken to be new.
    major: Option<u32>,
    pub runs_on_macos: bool,
}

impl Release {
    pub(crate) fn of(Version { product, user_agent }: Version) -> Self {
        let major_after = |text: &str, name: &str| text.split_once(name)?.1.split('.').next()?.parse().ok();
        // A browser that is built on Chromium may count its own versions, but its user agent has Chromium's.
        let major = ["Chrome/", "Edg/"].iter().find_map(|name| major_after(&product, name));
        let major = major.or_else(|| major_after(&user_agent, "Chrome/"));
        Self { product, major, runs_on_macos: user_agent.contains("(Macintosh") }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.major.is_none_or(|major| major >= feature.since())
    }

    /// A sentence on what does not work in this browser, if there is anything.
    pub(crate) fn shortcomings(&self) -> Option<String> {
        let major = self.major?;
        let lost = LOSSES.iter().filter(|(feature, _)| !self.has(*feature));
        let lost: Vec<_> = lost.map(|(feature, what)| format!("{what} needs {}", feature.since())).collect();
        let support = match major < OLDEST_SUPPORTED {
            true => format!(", and {OLDEST_SUPPORTED} is the oldest that is supported"),
            false => String::new(),
        };
        (!lost.is_empty()).then(|| format!("this browser is Chrome {major}{support}: {}.", lost.join("; ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn release(product: &str, user_agent: &str) -> Release {
        Release::of(Version { product: product.into(), user_agent: user_agent.into() })
    }

    #[test]
    fn the_version_is_chromiums_whatever_the_product_is_called() {
        let majors = [
            release("HeadlessChrome/131.0.6778.0", "Chrome/99.0 by a flag"),
            release("Edg/147.0.3912.60", ""),
            release("Notes/2.1", "Mozilla/5.0 Notes/2.1 Chrome/138.0.7204.100 Electron/37.2.0"),
            release("", ""),
        ];
        assert_eq!(majors.map(|it| it.major), [Some(131), Some(147), Some(138), None]);
    }

    #[test]
    fn a_new_browser_has_no_shortcomings() {
        assert_eq!(release("Chrome/149.0", "").shortcomings(), None);
    }

    #[test]
    fn a_browser_that_is_too_old_is_told_so() {
        let told = release("Chrome/120.0", "").shortcomings().unwrap();
        assert!(told.starts_with("this browser is Chrome 120, and 131 is the oldest that is supported"), "{told}");
    }
}
