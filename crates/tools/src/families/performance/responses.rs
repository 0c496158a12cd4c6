//! Where a trace's slow responses spent their time on the server.

use tabscope_page::logs;
use tabscope_servers::Work;
use tabscope_trace::Report;

use crate::prelude::*;
use crate::sections::request_line;
use crate::sections::servers::{handler_line, summary, time_split};

const SLOW_MS: f64 = 100.0;
const MAX_SHOWN: usize = 3;
const MAX_ASKED: usize = 30;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SlowResponses {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    slow_responses: Vec<Untrusted>,
}

impl Section for SlowResponses {
    fn render(&self, out: &mut Text) {
        if !self.slow_responses.is_empty() {
            out.line("### Slow responses on the server");
        }
        self.slow_responses.iter().for_each(|line| out.line(line));
    }
}

impl SlowResponses {
    pub async fn of(cx: &Cx, page: &Page, report: &Report) -> Self {
        let milliseconds = |it: &logs::Request| it.ended.map_or(0.0, |ended| (ended - it.started) * 1e3);
        let mut requests = logs::requests(page, true).entries;
        requests.retain(|it| {
            (report.bounds.0..report.bounds.1).contains(&(it.started * 1e6)) && milliseconds(it) >= SLOW_MS
        });
        requests.sort_by(|a, b| milliseconds(b).total_cmp(&milliseconds(a)));
        requests.retain(|it| it.is_fetch() || it.kind == "document");
        requests.truncate(MAX_ASKED);
        let is_slow = |work: &Work| work.ms.is_some_and(|ms| ms >= SLOW_MS);
        let all = requests.iter().zip(tabscope_servers::work_of(page, &requests).await);
        let mut slow_responses = Vec::new();
        for (request, work) in all.filter_map(|(request, work)| Some((request, work.filter(is_slow)?))).take(MAX_SHOWN)
        {
            slow_responses.push(phrase!("- {} took {}", request_line(request), time_split(&work).unwrap_or_default()));
            let has_culprit = work.notable_query().is_some() || work.notable_request().is_some();
            let details = handler_line(&work).into_iter().chain(summary(&work).filter(|_| has_culprit));
            slow_responses.extend(details.map(|line| phrase!("  {}", line)));
            if !work.notes.iter().any(|note| note.is_worth_telling()) {
                cx.with_answer(|answer| (answer.told_requests.push(request.id), answer.told_work.push(request.id)));
            }
        }
        Self { slow_responses }
    }
}
