use serde_json::json;

use super::*;

/// The colour at the middle of the bottom row, as the browser decodes it.
fn bottom_colour(tab: &Tab, image: &[u8]) -> Value {
    let image = image.to_vec();
    tab.site.route("/shot", move |_| Response::bytes("image/png", image.clone()).header("Cache-Control", "no-store"));
    let read = "async () => { const image = await createImageBitmap(await (await fetch('/shot')).blob());
        const canvas = new OffscreenCanvas(1, 1).getContext('2d'); canvas.drawImage(image, -(image.width >> 1), 1 - image.height);
        return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)] }";
    tab.eval(1, read)
}

#[test]
fn elements_background_tabs_and_very_tall_pages() {
    let tab = Tab::new(&["--viewport=400x300"]);
    tab.show("<body style=margin:0;background:blue><div style=height:5000px></div><button style='display:block;width:80px;height:40px;border:0;background:lime'>Go</button><div style=height:500px;background:red></div>");
    tab.open(tab.site.page("/front", "<p>Front"));
    let shoot = |mut arguments: Value| {
        arguments["pageId"] = 1.into();
        let reply = tab.call("take_screenshot", arguments);
        assert!(!reply.is_error, "{}", reply.text);
        reply
    };
    let viewport = &shoot(json!({})).images[0].bytes;
    assert_eq!((png_size(viewport), bottom_colour(&tab, viewport)), ((400, 300), json!([0, 0, 255])));
    let element = &shoot(json!({"uid": "button \"Go\""})).images[0].bytes;
    assert_eq!((png_size(element), bottom_colour(&tab, element)), ((80, 40), json!([0, 255, 0])));

    let full = shoot(json!({"fullPage": true}));
    let saved =
        full.text.lines().find_map(|line| line.strip_prefix("Saved screenshot to ")?.strip_suffix('.')).unwrap();
    assert_eq!((png_size(&std::fs::read(saved).unwrap()), png_size(&full.images[0].bytes).1), ((400, 5540), 2000));
    assert_eq!(bottom_colour(&tab, &full.images[0].bytes), json!([255, 0, 0]));
    let path = tab.temp().join("deep/shot.jpg");
    assert!(shoot(json!({"filePath": path})).images.is_empty());
    assert_eq!(std::fs::read(path).unwrap()[..2], [0xFF, 0xD8]);
}

#[test]
fn the_flags_set_format_quality_and_size() {
    let tab = Tab::new(&[
        "--viewport=800x600",
        "--screenshotFormat=jpeg",
        "--screenshotQuality=5",
        "--screenshotMaxWidth=400",
        "--screenshotMaxHeight=150",
    ]);
    tab.show("<body style='background:repeating-conic-gradient(red 0 3deg,blue 0 7deg);height:100vh'>");
    let shoot = |arguments| tab.call("take_screenshot", arguments).images.remove(0);
    let (rough, fine) = (shoot(json!({})), shoot(json!({"quality": 95})));
    assert_eq!(rough.mime_type, "image/jpeg");
    assert!(rough.bytes.len() * 2 < fine.bytes.len());
    assert_eq!(png_size(&shoot(json!({"format": "png"})).bytes), (200, 150));
}
