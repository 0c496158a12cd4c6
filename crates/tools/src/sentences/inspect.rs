//! The errors of looking into a page, and of stepping into its requests.

use tabscope_inspect::Error;
use tabscope_intercept::InvalidHeader;
use tabscope_reply::clip;

use crate::failure::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Page(error) => error.into(),
            Error::NotRendered { uid } => super::page::refused(&uid, "It is not rendered, so it has no layout."),
            Error::AreaTooLarge { format } => {
                Self::new(format!("The area is too large for {format}.")).next("Use png, or take a smaller area.")
            }
            Error::NoSite => Self::new("Only an http or https page has cookies.").next("Navigate to the site first."),
            Error::CookieRefused => Self::new("The browser refused the cookie.")
                .next("Give only a name and a value, without ; or line breaks, under 4 KB."),
        }
    }
}

impl From<InvalidHeader> for Failure {
    fn from(InvalidHeader(name): InvalidHeader) -> Self {
        Self::new(format!("The header {:?} is not valid.", clip(&name, 100)))
            .next("Give a name without spaces, and a value on one line.")
    }
}
