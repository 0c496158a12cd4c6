//! Frames, navigations, paints and what the document declares.

use std::collections::HashMap;

use super::tables::{Handler, Text, Texts, Timeline};
use crate::args;
use crate::args::{Wrapped, data};
use crate::event::{Event, Micros, parse};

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

pub fn handler(name: &str) -> Option<Handler<Page>> {
    Some(match name {
        "thread_name" => |page, _, event| {
            if parse::<args::Named>(event.args)?.name == "CrRendererMain" {
                page.main_threads.insert(event.thread.pid, event.thread.tid);
            }
            Some(())
        },
        "TracingStartedInBrowser" => |page, _, event| {
            page.tracing_started = Some(event.ts);
            data::<args::TracingStarted>(event)?.frames.map(|frames| page.first_frames.extend(frames))
        },
        "FrameCommittedInBrowser" | "CommitLoad" => |page, _, event| {
            let frame: args::Frame = data(event)?;
            if event.name == "CommitLoad" {
                page.document_commits.push(event, frame.frame.clone());
            }
            page.committed_frames.push(event, frame);
            Some(())
        },
        "TracingSessionIdForWorker" => |page, _, e| data(e).map(|worker| page.workers.push(e, worker)),
        "navigationStart" => |page, _, e| parse(e.args).map(|start| page.navigations.push(e, start)),
        "SoftNavigationStart" => |page, _, e| parse(e.args).map(|start| page.soft_navigations.push(e, start)),
        "firstPaint" => |page, _, e| data(e).map(|paint| page.first_paints.push(e, paint)),
        "firstContentfulPaint" => |page, _, e| data(e).map(|paint| page.contentful_paints.push(e, paint)),
        "largestContentfulPaint::Candidate" => {
            |page, texts, e| candidate(texts, e).map(|paint| page.largest_paints.push(e, paint))
        }
        "largestContentfulPaint::CandidateForSoftNavigation" => {
            |page, texts, e| candidate(texts, e).map(|paint| page.soft_largest_paints.push(e, paint))
        }
        "LargestImagePaint::Candidate" => |page, _, e| data(e).map(|image| page.largest_images.push(e, image)),
        "PaintImage" => paint_image,
        "LayoutImageUnsized" => {
            |page, _, e| data::<args::Node>(e).map(|image| page.unsized_images.push(e, image.node_id))
        }
        "BeginRemoteFontLoad" => |page, _, e| parse(e.args).map(|font| page.font_loads.push(e, font)),
        "MetaCharsetCheck" => |page, _, e| data(e).map(|check| page.charset_checks.push(e, check)),
        "ParseMetaViewport" => |page, _, e| data(e).map(|tag| page.viewport_tags.push(e, tag)),
        "LinkPreconnect" => |page, _, e| data(e).map(|link| page.preconnects.push(e, link)),
        "DOMStats" => |page, _, e| data(e).map(|stats| page.dom_stats.push(e, stats)),
        "HitTest" => |_, texts, e| data::<args::Node>(e).map(|hit| texts.name_node(e, hit.node_id, &hit.node_name)),
        "PaintTimingVisualizer::Viewport" => {
            |page, _, e| data::<args::Viewport>(e).map(|view| page.pixel_ratio = view.dpr)
        }
        "BeginCommitCompositorFrame" => |page, texts, event| {
            let commit: args::Commit = parse(event.args)?;
            page.commits.push(event, (texts.intern(&commit.frame), commit.is_mobile_optimized));
            Some(())
        },
        _ => return None,
    })
}

fn candidate(texts: &mut Texts, event: &Event<'_>) -> Option<args::Paint> {
    let paint: args::Paint = data(event)?;
    texts.name_node(event, paint.node_id, &paint.node_name);
    Some(paint)
}

fn paint_image(page: &mut Page, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let image: args::PaintImage = data(event)?;
    texts.name_node(event, image.node_id, &image.node_name);
    let paint = ImagePaint {
        frame: texts.intern(&image.frame),
        url: texts.intern(&image.url),
        node: image.node_id,
        shown: (image.width as f32, image.height as f32),
        natural: (image.src_width as f32, image.src_height as f32),
        is_css: image.is_css,
        is_responsive: image.is_picture || !image.srcset_attribute.is_empty(),
    };
    page.image_paints.push(event, paint);
    Some(())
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
