//! The live nodes behind the ids in a trace.

use tabscope_model::Untrusted;

use crate::cdp::dom::DescribeNode;
use crate::page::Frame;
use crate::{Page, Result};

pub struct NodeDescription {
    /// Such as `IMG`.
    pub tag: Untrusted,
    /// Such as `IMG id='hero' class='wide'`, which is how a trace labels an element.
    pub label: Untrusted,
}

impl Frame {
    pub async fn describe_node(&self, backend_node_id: i64) -> Result<NodeDescription> {
        let describe = DescribeNode { backend_node_id: Some(backend_node_id), object_id: None };
        let node = self.session.call(describe).await?.node;
        let telling = node.attributes.as_chunks().0.iter().filter(|[name, _]| name == "id" || name == "class");
        let label = telling.fold(node.node_name.clone(), |label, [name, value]| format!("{label} {name}='{value}'"));
        Ok(NodeDescription { tag: node.node_name.into(), label: label.into() })
    }
}

impl Page {
    /// The uid of a node of `frame`, whether or not a snapshot lists it.
    pub async fn uid_in_frame(&self, frame: &Frame, backend_node_id: i64) -> Result<String> {
        self.uid_for_node(&frame.session, backend_node_id).await
    }
}
