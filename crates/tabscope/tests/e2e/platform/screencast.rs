use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::word_after;
use crate::support::*;

const RED: &str = "<body style='background: #f00'>";
/// Keeps drawing, and counts its frames.
const BLUE: &str = "<body style='background: #00f'><p id=count>0</p><script>
    (function draw() { count.textContent++; requestAnimationFrame(draw) })()</script>";

/// The codec, size and frame rate.
fn format_of(video: &Path) -> String {
    let entries = ["-v", "error", "-show_entries", "stream=codec_name,width,height,r_frame_rate", "-of", "csv=p=0"];
    Run::from(Command::new("ffprobe").args(entries).arg(video).output().unwrap()).ok()
}

/// The colours that fill the picture, in order.
fn colours_of(video: &Path) -> Vec<&'static str> {
    let pixels = ["-vf", "scale=1:1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"];
    let decoded = Command::new("ffmpeg").arg("-i").arg(video).args(pixels).output().unwrap();
    let name = |pixel: &[u8]| match pixel {
        [150..=255, 0..100, 0..100] => Some("red"),
        [0..100, 0..100, 150..=255] => Some("blue"),
        _ => None,
    };
    let mut colours: Vec<_> = decoded.stdout.chunks(3).filter_map(name).collect();
    colours.dedup();
    colours
}

fn let_frames_pass(server: &Server, page: u64) {
    server.eval(page, "async () => { for (let i = 0; i < 45; i++) await new Promise(requestAnimationFrame) }");
}

/// Records a red page that goes to a blue one on another site.
fn record_a_navigation(server: &Server, site: &Site, video: &Path) -> u64 {
    site.page("/blue", BLUE);
    let page = server.open(site.page("/red", RED));
    server.ok("screencast_start", json!({"pageId": page, "filePath": video}));
    assert_has!(server.err("screencast_start", json!({"pageId": page})), "already being recorded");
    let_frames_pass(server, page);
    server.ok("navigate_page", json!({"pageId": page, "url": site.cross_site_url("/blue")}));
    let_frames_pass(server, page);
    page
}

#[test]
fn chromes_recorder_saves_what_happened_even_when_the_page_closes() {
    let (site, server) = (Site::start(), Server::start(&["--viewport=1000x700"]));
    assert_has!(server.err("screencast_stop", json!({})), "not being recorded");
    assert_has!(server.err("screencast_start", json!({"filePath": server.temp().join("a.webm")})), ".mp4");
    assert_has!(server.err("screencast_start", json!({"filePath": server.home().path().join("a")})), "Access denied");

    let video = server.temp().join("flow.mp4");
    let page = record_a_navigation(&server, &site, &video);
    assert_has!(server.ok("screencast_stop", json!({"pageId": page})), "stopped and saved", "flow.mp4");
    assert_has!(format_of(&video), "av1,1000,700");
    assert_eq!(colours_of(&video), ["red", "blue"]);

    // A still page in the background, closed at once.
    let still = server.open(site.url("/red"));
    server.ok("select_page", json!({"pageId": page, "bringToFront": true}));
    let video = word_after(&server.ok("screencast_start", json!({"pageId": still})), "saved to ");
    assert_has!(server.ok("close_page", json!({"pageId": still})), "stopped and saved", video);
    assert_eq!(colours_of(video.as_ref()), ["red"]);

    // What has been written stays playable when the server goes.
    let video = server.temp().join("cut.mp4");
    server.ok("screencast_start", json!({"pageId": page, "filePath": video}));
    eventually("a fragment of video", || colours_of(&video) == ["blue"]);
    server.close();
    assert_eq!(colours_of(&video), ["blue"]);
}

#[test]
fn ffmpeg_records_at_the_rate_asked_for() {
    let site = Site::start();
    let server = Server::start(&["--experimentalScreencast", "--screencastFps=12", "--viewport=401x301"]);
    let video = server.temp().join("flow.webm");
    let page = record_a_navigation(&server, &site, &video);
    server.ok("screencast_stop", json!({"pageId": page}));
    assert_has!(format_of(&video), "402,302,12/1");
    assert_eq!(colours_of(&video), ["red", "blue"]);

    let video = server.temp().join("closed.mp4");
    let popup = server.open(site.url("/red"));
    server.ok("screencast_start", json!({"pageId": popup, "filePath": video}));
    server.call("evaluate_script", json!({"pageId": popup, "function": "() => close()"}));
    server.close();
    eventually("ffmpeg to finish the file", || colours_of(&video) == ["red"]);

    let missing = server.temp().join("no-ffmpeg");
    let server = Server::start(&["--experimentalScreencast", "--experimentalFfmpegPath", missing.to_str().unwrap()]);
    let video = server.temp().join("none.mp4");
    assert_has!(server.err("screencast_start", json!({"filePath": video})), "Cannot run", "no-ffmpeg");
    assert!(!video.exists());
    std::fs::write(&video, "an earlier take").unwrap();
    assert_has!(server.err("screencast_start", json!({"filePath": video, "overwrite": true})), "Cannot run");
    assert_eq!(std::fs::read_to_string(&video).unwrap(), "an earlier take");
}
