//! The style that is at fault, on one line.

use tabscope_inspect::sight::{Hindrance, HindranceKind};
use tabscope_reply::{Untrusted, phrase};

pub fn hindrance_line(Hindrance { kind, culprit, declarations }: &Hindrance) -> Untrusted {
    let who = culprit.as_ref().map_or("its own style".into(), |selector| phrase!("<{}>", selector));
    let it = culprit.as_ref().map_or("it".into(), |_| who.clone());
    let what = match kind {
        HindranceKind::Hidden => phrase!("Hidden by {}", who),
        HindranceKind::Folded => phrase!("Hidden in the closed {}", who),
        HindranceKind::Empty => "It has no size".into(),
        HindranceKind::Clipped => phrase!("Clipped by {}", who),
        HindranceKind::Covered => phrase!("Covered by {}", who),
        HindranceKind::CoveredUnseen => phrase!("Covered by the transparent {}, which takes its clicks", who),
        HindranceKind::Stacked => phrase!("Its z-index counts only within {}, a stacking context", who),
        HindranceKind::PassedThrough => phrase!("Clicks pass through it, because of {}", who),
        HindranceKind::Wide if declarations.is_empty() => phrase!("No rule limits the width of {}", it),
        HindranceKind::Wide => phrase!("Made wide by {}", who),
        HindranceKind::Crowded => phrase!("The items in {} stay in one row", it),
        HindranceKind::Unbroken => phrase!("The content in {} does not wrap any further", it),
        HindranceKind::Placed => phrase!("Put there by {}", who),
    };
    if declarations.is_empty() { what } else { phrase!("{}: {}", what, Untrusted::join(declarations, "; ")) }
}
