//! Which browser it is, and what it can do.

use tabscope_cdp::browser::Version;

/// The oldest major version that the tests run on.
pub const OLDEST_SUPPORTED: u32 = 131;

/// What a browser can lack without refusing a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capability {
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

impl Capability {
    const ALL: [Self; 6] = [
        Self::NavigationStarts,
        Self::InvalidationTracing,
        Self::ClosedShadowRoots,
        Self::DownloadAnswers,
        Self::DurableBodies,
        Self::NetworkRules,
    ];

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

#[derive(Default)]
pub struct Release {
    /// Such as `Chrome/156.0.8078.73`.
    pub product: String,
    /// Of Chromium. `None` if the browser does not say, and is then taken to be new.
    pub major: Option<u32>,
    pub lacking: Vec<Capability>,
    pub runs_on_macos: bool,
}

impl Release {
    pub(crate) fn of(Version { product, user_agent }: Version) -> Self {
        let major_after = |text: &str, name: &str| text.split_once(name)?.1.split('.').next()?.parse().ok();
        // A browser that is built on Chromium may count its own versions, but its user agent has Chromium's.
        let major = ["Chrome/", "Edg/"].iter().find_map(|name| major_after(&product, name));
        let major: Option<u32> = major.or_else(|| major_after(&user_agent, "Chrome/"));
        let lacking = Capability::ALL.into_iter().filter(|it| major.is_some_and(|major| major < it.since())).collect();
        Self { product, major, lacking, runs_on_macos: user_agent.contains("(Macintosh") }
    }

    pub fn has(&self, capability: Capability) -> bool {
        !self.lacking.contains(&capability)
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
    fn a_new_browser_lacks_nothing() {
        assert_eq!(release("Chrome/149.0", "").lacking, []);
    }

    #[test]
    fn a_browser_that_does_not_tell_its_version_is_taken_to_be_new() {
        assert_eq!(release("", "").lacking, []);
    }

    #[test]
    fn an_older_browser_lacks_what_came_after_it() {
        assert_eq!(release("Chrome/140.0", "").lacking, [Capability::DurableBodies, Capability::NetworkRules]);
    }
}
