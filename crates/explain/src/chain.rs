//! A stack with its asynchronous parents, as the app's own functions in the order in which they led to each other.

use tabscope_model::{CallFrame, Reveal};
use tabscope_source::Location;

/// A chain is told whole, unless it is longer than this.
const MAX_LINKS: usize = 24;
const MAX_ROUND: usize = 6;

#[derive(Clone)]
pub enum Link {
    /// At the line from which it led on.
    Function(Location),
    /// With its delay in milliseconds, where the source has that as a number.
    Timer(Option<u32>),
    Interval,
    AnimationFrame,
    /// This many were left out.
    More(usize),
}

impl Link {
    /// Whether both may be in one function, at whatever line.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Function(a), Self::Function(b)) => (&a.path, &a.function) == (&b.path, &b.function),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// Many functions of a file have no name, or that of an event. Only their lines tell them apart.
impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        let is_named = |it: &Location| !it.function.is_empty() && !it.function.reveal().starts_with("on");
        self.is_like(other)
            && !matches!((self, other), (Self::Function(a), Self::Function(b)) if !is_named(a) && a.line() != b.line())
    }
}

/// The frames up to where React goes on with the components that made the element, which are no causes.
pub(crate) fn without_owners(frames: &[CallFrame]) -> &[CallFrame] {
    let is_owner = |frame: &CallFrame| frame.async_step.as_ref().is_some_and(|step| step.starts_with(['<', '"']));
    &frames[..frames.iter().position(is_owner).unwrap_or(frames.len())]
}

/// `positions` has one for each frame that is the app's, and `delays` one for each that set a timer.
pub(crate) fn chain_of(frames: &[CallFrame], positions: &[Option<Location>], delays: &[Option<u32>]) -> Vec<Link> {
    let mut links = Vec::new();
    for ((frame, position), delay) in frames.iter().zip(positions).zip(delays) {
        // A library's own timers are only its way to schedule.
        let wait = match frame.async_step.as_deref() {
            _ if position.is_none() || links.is_empty() => None,
            Some("setTimeout") => Some(Link::Timer(*delay)),
            Some("setInterval") => Some(Link::Interval),
            Some("requestAnimationFrame") => Some(Link::AnimationFrame),
            _ => None,
        };
        links.extend(wait.into_iter().chain(position.clone().map(Link::Function)));
    }
    links.dedup_by(|a, b| a.is_like(b));
    // A callback that only passes the call on says nothing.
    let is_nameless = |link: &Link| matches!(link, Link::Function(it) if it.function.is_empty());
    let (last, mut at) = (links.len().saturating_sub(1), 0..);
    links.retain(|link| at.next().is_some_and(|at| at == 0 || at == last || !is_nameless(link)));
    links.reverse();
    fold_rounds(&mut links);
    if let Some(excess) = links.len().checked_sub(MAX_LINKS).filter(|excess| *excess > 1) {
        links.splice(2..2 + excess, [Link::More(excess)]);
    }
    links
}

/// Keeps one round of what comes round again and again, as an animation or a recursion does.
fn fold_rounds(links: &mut Vec<Link>) {
    for length in 2..=MAX_ROUND {
        let mut start = 0;
        while let Some((first, second)) = links.get(start..start + 2 * length).map(|both| both.split_at(length)) {
            if first == second {
                links.drain(start..start + length);
            } else {
                start += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(frames: &[(&str, Option<&str>, bool)]) -> Vec<String> {
        let frame = |(_, step, _): &(&str, Option<&str>, bool)| CallFrame {
            async_step: step.map(String::from),
            ..CallFrame::default()
        };
        let position = |(name, _, is_own): &(&str, Option<&str>, bool)| {
            is_own.then(|| Location { path: "app.js".into(), function: (*name).into(), ..Location::default() })
        };
        let all: Vec<_> = frames.iter().map(frame).collect();
        let links = chain_of(
            without_owners(&all),
            &frames.iter().map(position).collect::<Vec<_>>(),
            &vec![Some(400); frames.len()],
        );
        let word = |link: Link| match link {
            Link::Function(position) => position.function.reveal().into_owned(),
            Link::Timer(delay) => format!("{delay:?}"),
            _ => "other".into(),
        };
        links.into_iter().map(word).collect()
    }

    #[test]
    fn a_chain_runs_from_the_handler_through_its_timer() {
        let frames = [
            ("set", None, false),
            ("save", None, true),
            ("", None, true),
            ("track", Some("setTimeout"), true),
            ("pay", None, true),
        ];
        assert_eq!(chain(&frames), ["pay", "track", "Some(400)", "save"]);
    }

    #[test]
    fn a_function_that_goes_on_after_an_await_is_one_link() {
        assert_eq!(chain(&[("load", None, true), ("load", Some("await"), true)]), ["load"]);
    }

    #[test]
    fn a_timer_that_sets_itself_again_is_told_once() {
        let again = ("poll", Some("setTimeout"), true);
        assert_eq!(chain(&[("poll", None, true), again, again, again]), ["poll", "Some(400)", "poll"]);
    }

    #[test]
    fn the_components_that_made_an_element_are_no_causes() {
        assert_eq!(chain(&[("pay", None, true), ("Cart", Some("<button>"), true)]), ["pay"]);
    }
}
