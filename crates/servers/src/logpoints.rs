//! Gives a page's logpoints to the runners, which keep them through restarts.

use tabscope_channel::{Binding, Logpoint};
use tabscope_page::{Page, Result};
use tabscope_source::{FileLine, LineError, Location};

use crate::follower::{connect, follower, links_of, send_logpoints};
use crate::notes::location_of;

#[derive(Clone)]
pub enum ServerBinding {
    /// No server has loaded the file.
    Waiting,
    Bound(Location),
    Refused(LineError),
    /// Another logpoint is at the same place.
    Taken,
}

/// Replaces them all, and gives how each fared. `None` if the page knows of no server.
pub async fn set_logpoints(page: &Page, points: &[(&FileLine, &str)]) -> Result<Option<Vec<ServerBinding>>> {
    page.chrome().policy().check_scripts("A logpoint")?;
    let point = |(line, expression): &(&FileLine, &str)| {
        let (number, column) = line.position.one_based();
        Logpoint { line: format!("{}:{number}:{column}", line.file), expression: (*expression).into() }
    };
    connect(page).await;
    follower(page).lock().logpoints = points.iter().map(point).collect();
    let Some(links) = links_of(page) else { return Ok(None) };
    let answers = send_logpoints(page, &links, true).await;
    let best = |at: usize| {
        let bindings = answers.iter().filter_map(|it| it.get(at)).filter(|it| **it != Binding::Waiting);
        match bindings.max_by_key(|it| matches!(it, Binding::Bound(_))) {
            Some(Binding::Bound(place)) => ServerBinding::Bound(location_of(place)),
            Some(Binding::Refused(why)) => ServerBinding::Refused(why.clone()),
            Some(Binding::Taken) => ServerBinding::Taken,
            Some(Binding::Waiting) | None => ServerBinding::Waiting,
        }
    };
    Ok(Some((0..points.len()).map(best).collect()))
}
