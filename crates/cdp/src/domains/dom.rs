use crate::Done;
use crate::runtime::RemoteObject;
use crate::schema::domain;

domain! {
    "DOM"
    commands {
        DescribeNode = "describeNode" { backend_node_id: Option<i64>, object_id: Option<String> } -> Described;
        Disable = "disable" {} -> Done;
        GetBoxModel = "getBoxModel" { object_id: String } -> Boxes;
        GetDocument = "getDocument" { depth: i64 } -> Done;
        GetFrameOwner = "getFrameOwner" { frame_id: String } -> FrameOwner;
        GetOuterHtml = "getOuterHTML" { backend_node_id: i64, include_shadow_dom as "includeShadowDOM": bool } -> Markup;
        RequestNode = "requestNode" { object_id: String } -> RequestedNode;
        ResolveNode = "resolveNode" {
            backend_node_id: i64,
            object_group: Option<String>,
            execution_context_id: Option<i64>,
        } -> Resolved;
        SetFileInputFiles = "setFileInputFiles" { files: Vec<String>, backend_node_id: i64 } -> Done;
    }
    received {
        BoxModel {
            /// The x and y of four corners, clockwise from the top left.
            content: Vec<f64>,
        }
        Boxes { model: BoxModel }
        Described { node: Node }
        FrameOwner { backend_node_id: i64 }
        Markup { outer_html as "outerHTML": String }
        Node {
            backend_node_id: i64,
            node_name: String,
            /// Names and values in turn.
            attributes: Vec<String> = default,
            frame_id: Option<String>,
        }
        RequestedNode { node_id: i64 }
        Resolved { object: RemoteObject }
    }
}

impl DescribeNode {
    pub fn object(object_id: impl Into<String>) -> Self {
        Self { object_id: Some(object_id.into()), backend_node_id: None }
    }
}
