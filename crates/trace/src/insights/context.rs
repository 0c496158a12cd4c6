//! What every insight is computed from.

use crate::analysis::frames::Frames;
use crate::analysis::renders::Component;
use crate::analysis::{Paints, Scope};
use crate::insight::Outcome;
use crate::recording::network::Request;
use crate::{CpuProfile, Metrics, Start};

pub(crate) struct Context<'a> {
    pub scope: &'a Scope<'a>,
    pub paints: &'a Paints<'a>,
    pub metrics: &'a Metrics,
    pub profile: &'a CpuProfile,
    /// `None` if nothing reported on renders.
    pub components: Option<&'a [Component]>,
    pub frames: &'a Frames,
}

impl Context<'_> {
    /// For an insight on requests that found nothing. That is a pass only if the trace saw the page load, and no
    /// request is `hidden` by the cache.
    pub(super) fn nothing_found(&self, hidden: impl Fn(&Request) -> bool, headline: &str) -> Outcome {
        if self.scope.period.start != Start::Load {
            Outcome::needs_load()
        } else if self.scope.requests.iter().any(|request| hidden(request)) {
            Outcome::unmeasured("Some files came from the cache or did not finish; record with ignoreCache.")
        } else {
            Outcome::passed(headline)
        }
    }
}
