//! Folders, drop zones and pickers.

use std::path::PathBuf;

use super::*;

/// A folder that holds `a.txt` and `inner/b.txt`.
fn folder(tab: &Tab) -> PathBuf {
    let folder = tab.temp().join("notes");
    std::fs::create_dir_all(folder.join("inner")).unwrap();
    ["a.txt", "inner/b.txt"].iter().for_each(|name| std::fs::write(folder.join(name), "hello").unwrap());
    folder
}

const FOLDER_INPUT: &str = "<input type=file id=field webkitdirectory>";

#[test]
fn a_folder_is_uploaded_whole() {
    let tab = Tab::with(FOLDER_INPUT);
    tab.ok("upload_file", json!({"uid": "css=input", "filePaths": [folder(&tab)]}));
    let names = tab.js("[...field.files].map(file => file.webkitRelativePath).sort()");
    assert_eq!(names, json!(["notes/a.txt", "notes/inner/b.txt"]));
}

#[cfg(unix)]
#[test]
fn a_folder_with_a_link_in_it_is_refused() {
    let tab = Tab::with(FOLDER_INPUT);
    let folder = folder(&tab);
    symlink(folder.join("a.txt"), folder.join("link")).unwrap();
    assert_has!(tab.err("upload_file", json!({"uid": "css=input", "filePaths": [folder]})), "is a link");
}

#[test]
fn a_zone_without_an_input_gets_a_drop() {
    let tab = Tab::with(
        "<div style=height:200px ondragover=event.preventDefault()
        ondrop='event.preventDefault(); event.dataTransfer.files[0].text().then(log)'>Drop here</div>",
    );
    let file = folder(&tab).join("a.txt");
    assert_has!(tab.ok("upload_file", json!({"uid": "\"Drop here\"", "filePaths": [file]})), "dropped");
    eventually("the file", || tab.js("logged") == json!(["hello"]));
}

#[test]
fn the_picker_of_the_file_system_api_is_named_as_the_reason() {
    let tab = Tab::with("<button onclick=showOpenFilePicker()>Open</button>");
    let file = folder(&tab).join("a.txt");
    assert_has!(tab.err("upload_file", json!({"uid": "\"Open\"", "filePaths": [file]})), "showOpenFilePicker");
}
