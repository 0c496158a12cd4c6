//! The errors of installing and running Lighthouse.

use tabscope_audit::Error;
use tabscope_reply::phrase;

use crate::failure::Failure;

const GET_NODE: &str = "Install Node.js 22 or later, with npm, and put it on PATH. Nothing else in tabscope needs it.";

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Page(error) => error.into(),
            Error::NotOnPath(program) => {
                Self::new(format!("Lighthouse needs Node.js, and `{program}` is not on PATH.")).next(GET_NODE)
            }
            Error::CannotRun { program, why } => {
                Self::new(format!("Cannot run {}: {why}.", program.display())).next(GET_NODE)
            }
            Error::OldNode { program, version } => {
                Self::new(format!("Lighthouse cannot run on {} (version {version:?}).", program.display()))
                    .next(GET_NODE)
            }
            Error::NoCacheFolder => Self::new("There is no cache folder to install Lighthouse in.").next("Set HOME."),
            Error::CacheUnwritable { folder, why } => {
                Self::new(format!("Cannot install Lighthouse in {}: {why}.", folder.display())).next("Make room there.")
            }
            Error::NpmFailed { said } => Self::new(format!(
                "npm could not install Lighthouse. Check the network and npm's registry setting, then run `tabscope \
                 install lighthouse`. npm said:{said}"
            )),
            Error::NoPipes => Self::new("Lighthouse started without its pipes."),
            Error::TimedOut(waited) => Self::new(format!("Lighthouse did not finish in {} s.", waited.as_secs()))
                .next("Try mode \"snapshot\"."),
            Error::Failed(why) => Self::new(phrase!("Lighthouse could not audit the page: {}", why.clip(600))),
            Error::UnexpectedAnswer(why) => Self::new(format!("Lighthouse gave an unexpected answer: {why}.")),
            Error::Ended { said, folder } => {
                Self::new(phrase!("Lighthouse ended without a result ({}).", said.clip(400)))
                    .next(format!("If that happens again, remove {} to have it installed afresh.", folder.display()))
            }
        }
    }
}
