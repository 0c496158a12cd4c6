//! The live nodes behind the ids in a trace.

use tabscope_cdp::dom::DescribeNode;
use tabscope_model::Untrusted;
use tabscope_page::{Frame, Result};

pub struct NodeDescription {
    /// Such as `IMG`.
    pub tag: Untrusted,
    /// Such as `IMG id='hero' class='wide'`, which is how a trace labels an element.
    pub label: Untrusted,
}

pub async fn describe_node(frame: &Frame, backend_node_id: i64) -> Result<NodeDescription> {
    let describe = DescribeNode { backend_node_id: Some(backend_node_id), object_id: None };
    let node = frame.session.call(describe).await?.node;
    let telling = node.attributes.as_chunks().0.iter().filter(|[name, _]| name == "id" || name == "class");
    let label = telling.fold(node.node_name.clone(), |label, [name, value]| format!("{label} {name}='{value}'"));
    Ok(NodeDescription { tag: node.node_name.into(), label: label.into() })
}
