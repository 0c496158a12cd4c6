use compact_str::CompactString;

use crate::schema::domain;

domain! {
    "DOMSnapshot"
    commands {
        CaptureSnapshot = "captureSnapshot" { computed_styles: Vec<&'static str> } -> DomSnapshot;
    }
    received {
        Document { frame_id: i64, nodes: Nodes }
        /// Wherever the rest has a text, it is an index into `strings`.
        DomSnapshot { documents: Vec<Document>, strings: Vec<CompactString> }
        Nodes {
            backend_node_id: Vec<i64> = default,
            is_clickable: RareFlags = default,
            node_name: Vec<i64> = default,
            shadow_root_type: RareTexts = default
        }
        RareFlags { index: Vec<usize> }
        RareTexts { index: Vec<usize>, value: Vec<i64> }
    }
}
