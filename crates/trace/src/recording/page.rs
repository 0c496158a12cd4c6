//! Frames, navigations, paints and what the document declares.

use std::collections::HashMap;

use super::args::{self, Wrapped};
use super::tables::{Text, Timeline};
use super::{Handler, Recording, data};
use crate::event::{Event, Micros};
use crate::json::parse;

#[derive(Default)]
pub struct Page {
    pub tracing_started: Option<Micros>,
    /// The frames that were there when tracing started.
    pub first_frames: Vec<args::Frame>,
    pub committed_frames: Timeline<args::Frame>,
    /// When a document took the place of another in its renderer, by frame.
    pub document_commits: Timeline<String>,
    pub workers: Timeline<args::Worker>,
    /// The main thread of each renderer process.
    pub main_threads: HashMap<u32, u32>,
    pub navigations: Timeline<Wrapped<args::NavigationStart>>,
    pub soft_navigations: Timeline<Wrapped<args::SoftNavigation>>,
    pub first_paints: Timeline<args::Paint>,
    pub contentful_paints: Timeline<args::Paint>,
    pub largest_paints: Timeline<args::Paint>,
    pub soft_largest_paints: Timeline<args::Paint>,
    pub largest_images: Timeline<args::ImageCandidate>,
    pub image_paints: Timeline<ImagePaint>,
    pub unsized_images: Timeline<u64>,
    pub font_loads: Timeline<args::FontLoad>,
    pub charset_checks: Timeline<args::Node>,
    pub viewport_tags: Timeline<args::Node>,
    pub preconnects: Timeline<args::Node>,
    /// The frame, and whether it was laid out for a phone.
    pub commits: Timeline<(Text, bool)>,
    pub dom_stats: Timeline<args::DomStats>,
    pub pixel_ratio: Option<f64>,
    /// By process and backend node id.
    pub node_names: HashMap<(u32, u64), Text>,
}

pub struct ImagePaint {
    pub frame: Text,
    pub url: Text,
    pub node: u64,
    pub shown: (f32, f32),
    pub natural: (f32, f32),
    pub is_css: bool,
    pub is_responsive: bool,
}

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "thread_name" => |recording, event| {
            if parse::<args::Named>(event.args)?.name == "CrRendererMain" {
                recording.page.main_threads.insert(event.thread.pid, event.thread.tid);
            }
            Some(())
        },
        "TracingStartedInBrowser" => |recording, event| {
            recording.page.tracing_started = Some(event.ts);
            data::<args::TracingStarted>(event)?.frames.map(|frames| recording.page.first_frames.extend(frames))
        },
        "FrameCommittedInBrowser" | "CommitLoad" => |recording, event| {
            let frame: args::Frame = data(event)?;
            if event.name == "CommitLoad" {
                recording.page.document_commits.push(event, frame.frame.clone());
            }
            recording.page.committed_frames.push(event, frame);
            Some(())
        },
        "TracingSessionIdForWorker" => |r, e| data(e).map(|worker| r.page.workers.push(e, worker)),
        "navigationStart" => |r, e| parse(e.args).map(|start| r.page.navigations.push(e, start)),
        "SoftNavigationStart" => |r, e| parse(e.args).map(|start| r.page.soft_navigations.push(e, start)),
        "firstPaint" => |r, e| data(e).map(|paint| r.page.first_paints.push(e, paint)),
        "firstContentfulPaint" => |r, e| data(e).map(|paint| r.page.contentful_paints.push(e, paint)),
        "largestContentfulPaint::Candidate" => |r, e| candidate(r, e).map(|paint| r.page.largest_paints.push(e, paint)),
        "largestContentfulPaint::CandidateForSoftNavigation" => {
            |r, e| candidate(r, e).map(|paint| r.page.soft_largest_paints.push(e, paint))
        }
        "LargestImagePaint::Candidate" => |r, e| data(e).map(|image| r.page.largest_images.push(e, image)),
        "PaintImage" => paint_image,
        "LayoutImageUnsized" => |r, e| data::<args::Node>(e).map(|image| r.page.unsized_images.push(e, image.node_id)),
        "BeginRemoteFontLoad" => |r, e| parse(e.args).map(|font| r.page.font_loads.push(e, font)),
        "MetaCharsetCheck" => |r, e| data(e).map(|check| r.page.charset_checks.push(e, check)),
        "ParseMetaViewport" => |r, e| data(e).map(|tag| r.page.viewport_tags.push(e, tag)),
        "LinkPreconnect" => |r, e| data(e).map(|link| r.page.preconnects.push(e, link)),
        "DOMStats" => |r, e| data(e).map(|stats| r.page.dom_stats.push(e, stats)),
        "HitTest" => |r, e| data::<args::Node>(e).map(|hit| r.name_node(e, hit.node_id, &hit.node_name)),
        "PaintTimingVisualizer::Viewport" => |r, e| data::<args::Viewport>(e).map(|view| r.page.pixel_ratio = view.dpr),
        "BeginCommitCompositorFrame" => |recording, event| {
            let commit: args::Commit = parse(event.args)?;
            recording.page.commits.push(event, (recording.texts.intern(&commit.frame), commit.is_mobile_optimized));
            Some(())
        },
        _ => return None,
    })
}

fn candidate(recording: &mut Recording, event: &Event<'_>) -> Option<args::Paint> {
    let paint: args::Paint = data(event)?;
    recording.name_node(event, paint.node_id, &paint.node_name);
    Some(paint)
}

fn paint_image(recording: &mut Recording, event: &Event<'_>) -> Option<()> {
    let image: args::PaintImage = data(event)?;
    recording.name_node(event, image.node_id, &image.node_name);
    let paint = ImagePaint {
        frame: recording.texts.intern(&image.frame),
        url: recording.texts.intern(&image.url),
        node: image.node_id,
        shown: (image.width as f32, image.height as f32),
        natural: (image.src_width as f32, image.src_height as f32),
        is_css: image.is_css,
        is_responsive: image.is_picture || !image.srcset_attribute.is_empty(),
    };
    recording.page.image_paints.push(event, paint);
    Some(())
}

impl Recording {
    pub(super) fn name_node(&mut self, event: &Event<'_>, node: u64, name: &str) {
        if !name.is_empty() {
            self.page.node_names.insert((event.thread.pid, node), self.texts.intern(name));
        }
    }
}

impl Page {
    pub(super) fn finish(&mut self) {
        self.committed_frames.sort();
        self.document_commits.sort();
        self.workers.sort();
        self.navigations.sort();
        self.soft_navigations.sort();
        self.first_paints.sort();
        self.contentful_paints.sort();
        self.largest_paints.sort();
        self.soft_largest_paints.sort();
        self.largest_images.sort();
        self.image_paints.sort();
        self.unsized_images.sort();
        self.font_loads.sort();
        self.charset_checks.sort();
        self.viewport_tags.sort();
        self.preconnects.sort();
        self.commits.sort();
        self.dom_stats.sort();
    }
}
