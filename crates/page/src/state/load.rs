//! How far the main frame is in loading its document.

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Committed,
    Parsed,
    #[default]
    Loaded,
}

#[derive(Default)]
pub(crate) struct Load {
    /// The URL of a navigation that has not committed yet. Until it does, the page answers no evaluation.
    pub requested: Option<String>,
    pub stage: Stage,
    pub is_error_page: bool,
    pub posting: Posting,
    /// The caller has navigated the page at some time.
    pub was_by_caller: bool,
    /// When the document was requested, in seconds since 1970.
    pub start_wall_time: f64,
    pub starts: u64,
    /// Navigations that arrived, within the document too.
    pub arrivals: u64,
    /// The reqid of the document.
    pub request: Option<u32>,
}

impl Load {
    pub fn request(&mut self, url: String) {
        // Other schemes go to other programs or run in place, and may never report an end.
        if ["http", "file:", "about:", "blob:", "data:"].iter().any(|scheme| url.starts_with(scheme)) {
            self.requested = Some(url);
        }
    }

    pub fn start(&mut self, url: String) {
        (self.requested, self.starts) = (Some(url), self.starts + 1);
    }

    pub fn commit(&mut self, stage: Stage, request: Option<u32>) {
        (self.requested, self.stage, self.request, self.arrivals) = (None, stage, request, self.arrivals + 1);
    }

    pub fn move_within_document(&mut self, url: &str) {
        // A page may call pushState while a real navigation is under way.
        if self.requested.take_if(|requested| requested == url).is_some() {
            self.arrivals += 1;
        }
    }

    pub fn is_busy(&self) -> bool {
        self.requested.is_some() || self.stage < Stage::Loaded
    }
}

/// Whether loading the page again would repeat a POST.
///
/// A reload repeats the request of the history's current entry, and an entry that a script has written is a GET.
#[derive(Default)]
pub(crate) struct Posting {
    /// Where the POST went that the document answers.
    url: Option<String>,
    /// Unknown for a document whose request was not logged.
    pub would_repeat: Option<bool>,
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}

impl Posting {
    pub fn of(url: &str, was_posted: Option<bool>) -> Self {
        Self { url: (was_posted == Some(true)).then(|| without_fragment(url).into()), would_repeat: was_posted }
    }

    pub fn answers_post(&self) -> bool {
        self.url.is_some()
    }

    /// For a move within the document, which may also lead back to the entry of the POST.
    pub fn on_move(&mut self, url: &str, is_by_script: bool) {
        if is_by_script || self.url.is_some() {
            self.would_repeat = Some(!is_by_script && self.url.as_deref() == Some(without_fragment(url)));
        }
    }
}
