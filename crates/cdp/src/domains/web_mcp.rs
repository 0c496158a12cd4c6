use serde_json::Value;

use crate::Done;
use crate::runtime::RemoteObject;
use crate::schema::domain;

domain! {
    "WebMCP"
    commands {
        CancelInvocation = "cancelInvocation" { invocation_id: String } -> Done;
        Enable = "enable" {} -> Done;
        InvokeTool = "invokeTool" { frame_id: String, tool_name: String, input: Value } -> Invocation;
    }
    events {
        ToolResponded = "toolResponded" {
            invocation_id: String,
            status: String,
            output: Value = default,
            error_text: String = default,
            exception: RemoteObject = default,
        }
        ToolsAdded = "toolsAdded" { tools: Vec<Tool> }
    }
    received {
        Invocation { invocation_id: String }
        Tool {
            name: String,
            description: String = default,
            input_schema: Option<Value>,
            /// Shown as it comes.
            annotations: Option<Value>,
            frame_id: String = default,
            /// The form, if the tool is one.
            backend_node_id: Option<i64>,
        }
    }
}
