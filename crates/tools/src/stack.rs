//! A call stack in the original sources.

use std::sync::Arc;

use futures::future::join_all;
use tabscope_page::logs::{Digest, Message};
use tabscope_page::{CallFrame, Page};
use tabscope_reply::{Untrusted, phrase};
use tabscope_scripts::Sources;
use tabscope_source::Location;

const MAX_SHOWN: usize = 12;

/// Whether a stack that has only frames of libraries is worth reading a library's map, which can take seconds.
#[derive(Clone, Copy, PartialEq)]
pub enum Libraries {
    Mapped,
    Unmapped,
}

#[derive(Default)]
pub struct Stack(Vec<(Option<String>, Location)>);

impl Stack {
    pub async fn of(page: &Arc<Page>, frames: &[CallFrame]) -> Self {
        Self::of_each(page, &[frames], Libraries::Mapped).await.pop().unwrap_or_default()
    }

    /// One lookup for many stacks.
    pub async fn of_each(page: &Arc<Page>, stacks: &[&[CallFrame]], libraries: Libraries) -> Vec<Self> {
        let mut positions = tabscope_scripts::locate_outside_libraries(page, &stacks.concat()).await.into_iter();
        let mut all: Vec<_> =
            stacks.iter().map(|frames| Self::from(frames, positions.by_ref().take(frames.len()))).collect();
        let (tops, frames): (Vec<_>, Vec<_>) = all
            .iter_mut()
            .zip(stacks)
            .filter(|(stack, _)| {
                libraries == Libraries::Mapped && stack.culprit().is_some_and(|it| it.is_library && !it.is_mapped)
            })
            .filter_map(|(stack, frames)| {
                Some((&mut stack.0.first_mut()?.1, frames.iter().find(|it| it.has_url())?.clone()))
            })
            .unzip();
        tops.into_iter().zip(tabscope_scripts::locate(page, &frames).await).for_each(|(top, position)| *top = position);
        all
    }

    /// As [`Self::of_each`]. Where a framework's message names a component, its line leads the stack.
    pub async fn of_messages(page: &Arc<Page>, messages: &[Option<&Message>], libraries: Libraries) -> Vec<Self> {
        let frames: Vec<_> = messages.iter().map(|it| it.map_or(&[][..], Message::cause_stack)).collect();
        let blamed = async |message: &Option<&Message>| match message.as_ref()?.digest()? {
            Digest::Brief(_, blame) => Sources::of(page).blamed(&blame?).await,
            Digest::Echo => None,
        };
        let (mut stacks, blamed) =
            tokio::join!(Self::of_each(page, &frames, libraries), join_all(messages.iter().map(blamed)));
        for (stack, position) in stacks.iter_mut().zip(blamed) {
            stack.0.splice(..0, position.map(|position| (None, position)));
        }
        stacks
    }

    fn from(frames: &[CallFrame], positions: impl IntoIterator<Item = Location>) -> Self {
        let known = frames.iter().zip(positions).filter(|(frame, _)| frame.has_url());
        Self(known.map(|(frame, position)| (frame.async_step.clone(), position)).collect())
    }

    /// The first frame of the project's own code, or failing that the first.
    pub fn culprit(&self) -> Option<&Location> {
        self.0
            .iter()
            .map(|(_, position)| position)
            .find(|position| !position.is_library)
            .or(self.0.first().map(|(_, it)| it))
    }

    /// Library frames are folded, and the culprit has its source line below it.
    pub fn lines(&self) -> Vec<Untrusted> {
        let (mut lines, mut folded, mut shown) = (Vec::new(), 0, 0);
        let mut step = None;
        let fold = |lines: &mut Vec<Untrusted>, folded: &mut usize| {
            lines.extend(
                (*folded > 0).then(|| phrase!("... {folded} library frame{}", if *folded == 1 { "" } else { "s" })),
            );
            *folded = 0;
        };
        for (at, (async_step, position)) in self.0.iter().enumerate() {
            step = async_step.as_ref().or(step);
            let is_culprit = self.culprit().is_some_and(|culprit| std::ptr::eq(culprit, position));
            if position.is_library && !is_culprit {
                folded += 1;
                continue;
            }
            fold(&mut lines, &mut folded);
            if shown == MAX_SHOWN {
                lines.push(phrase!("... {} more frames", self.0.len() - at));
                break;
            }
            lines.extend(step.take().map(|step| phrase!("--- {step} ---")));
            lines.push(phrase!("at {} ({})", position.function.or("<anonymous>"), position.place()));
            if is_culprit && let Some(source) = &position.source_line {
                lines.push(phrase!("  > {}", source));
            }
            shown += 1;
        }
        fold(&mut lines, &mut folded);
        lines
    }
}
