use compact_str::CompactString;

use crate::schema::domain;

domain! {
    "DOMSnapshot"
    commands {
        CaptureSnapshot = "captureSnapshot" { computed_styles: Vec<&'static str> } -> DomSnapshot;
    }
    received {
        Document { frame_id: i64, nodes: Nodes, layout: Layout }
        /// Wherever the rest has a text, it is an index into `strings`.
        DomSnapshot { documents: Vec<Document>, strings: Vec<CompactString> }
        Layout { node_index: Vec<usize>, styles: Vec<Vec<i64>>, bounds: Vec<Vec<f32>> }
        Nodes {
            parent_index: Vec<i64> = default,
            node_type: Vec<u8> = default,
            node_name: Vec<i64> = default,
            backend_node_id: Vec<i64> = default,
            attributes: Vec<Vec<i64>> = default,
            is_clickable: RareFlags = default,
            input_value: RareTexts = default,
        }
        RareFlags { index: Vec<usize> }
        RareTexts { index: Vec<usize>, value: Vec<i64> }
    }
}
