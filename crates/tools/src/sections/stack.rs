//! A call stack in the original sources.

use std::sync::Arc;

use futures::future::join_all;
use tabscope_browser::Page;
use tabscope_browser::logs::{Digest, Message};
use tabscope_browser::sources::{CallFrame, Position};
use tabscope_reply::{Untrusted, phrase};

const MAX_SHOWN: usize = 12;

#[derive(Default)]
pub struct Stack(Vec<(Option<String>, Position)>);

impl Stack {
    pub async fn of(page: &Arc<Page>, frames: &[CallFrame]) -> Self {
        Self::from(frames, page.locate(frames).await)
    }

    /// One lookup for many stacks, under one deadline.
    pub async fn of_each(page: &Arc<Page>, stacks: &[&[CallFrame]]) -> Vec<Self> {
        let mut positions = page.locate(&stacks.concat()).await.into_iter();
        stacks.iter().map(|frames| Self::from(frames, positions.by_ref().take(frames.len()))).collect()
    }

    /// As [`Self::of_each`]. Where a framework's message names a component, its line leads the stack.
    pub async fn of_messages(page: &Arc<Page>, messages: &[Option<&Message>]) -> Vec<Self> {
        let frames: Vec<_> = messages.iter().map(|it| it.map_or(&[][..], Message::cause_stack)).collect();
        let blamed = async |message: &Option<&Message>| match message.as_ref()?.digest()? {
            Digest::Brief(_, blame) => page.sources().blamed(&blame?).await,
            Digest::Echo => None,
        };
        let (mut stacks, blamed) = tokio::join!(Self::of_each(page, &frames), join_all(messages.iter().map(blamed)));
        for (stack, position) in stacks.iter_mut().zip(blamed) {
            stack.0.splice(..0, position.map(|position| (None, position)));
        }
        stacks
    }

    fn from(frames: &[CallFrame], positions: impl IntoIterator<Item = Position>) -> Self {
        let known = frames.iter().zip(positions).filter(|(frame, _)| frame.has_url());
        Self(known.map(|(frame, position)| (frame.async_step.clone(), position)).collect())
    }

    /// The first frame of the project's own code, or failing that the first.
    pub fn culprit(&self) -> Option<&Position> {
        self.0
            .iter()
            .map(|(_, position)| position)
            .find(|position| !position.ignored)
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
            if position.ignored && !is_culprit {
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
            lines.extend(position.source_line.as_ref().filter(|_| is_culprit).map(|source| phrase!("  > {}", source)));
            shown += 1;
        }
        fold(&mut lines, &mut folded);
        lines
    }
}
