use serde_json::Value;

use crate::Done;
use crate::schema::domain;

domain! {
    "Runtime"
    commands {
        AddBinding = "addBinding" { name: String, execution_context_name: Option<String> } -> Done;
        CallFunctionOn = "callFunctionOn" {
            function_declaration: String,
            object_id: Option<String>,
            execution_context_id: Option<i64>,
            arguments: Vec<CallArgument>,
            object_group: Option<String>,
            await_promise: bool,
            return_by_value: bool,
            silent: bool,
            user_gesture: bool,
        } -> Evaluated;
        CompileScript = "compileScript" {
            expression: String,
            source_url as "sourceURL": String,
            persist_script: bool,
        } -> Compiled;
        Enable = "enable" {} -> Done;
        Evaluate = "evaluate" {
            expression: String,
            context_id: Option<i64>,
            object_group: Option<String>,
            await_promise: bool,
            return_by_value: bool,
            silent: bool,
            user_gesture: bool,
        } -> Evaluated;
        GetProperties = "getProperties" { object_id: String, own_properties: bool } -> Properties;
        QueryObjects = "queryObjects" { prototype_object_id: String, object_group: Option<String> } -> Instances;
        ReleaseObject = "releaseObject" { object_id: String } -> Done;
        ReleaseObjectGroup = "releaseObjectGroup" { object_group: String } -> Done;
        RunIfWaitingForDebugger = "runIfWaitingForDebugger" {} -> Done;
        SetAsyncCallStackDepth = "setAsyncCallStackDepth" { max_depth: u32 } -> Done;
        TerminateExecution = "terminateExecution" {} -> Done;
    }
    events {
        BindingCalled = "bindingCalled" { name: String, payload: String, execution_context_id: i64 }
        ConsoleApiCalled = "consoleAPICalled" {
            kind as "type": String,
            args: Vec<RemoteObject>,
            execution_context_id: i64 = default,
            /// Milliseconds since 1970.
            timestamp: f64 = default,
            stack_trace: Option<StackTrace>,
            /// Set for a console that `console.context` made.
            context: String = default,
        }
        ExceptionThrown = "exceptionThrown" {
            /// Milliseconds since 1970.
            timestamp: f64 = default,
            exception_details: ExceptionDetails,
        }
        ExecutionContextCreated = "executionContextCreated" { context: ExecutionContext }
        ExecutionContextDestroyed = "executionContextDestroyed" { execution_context_id: i64 = default }
        ExecutionContextsCleared = "executionContextsCleared" {}
    }
    sent {
        CallArgument { value: Option<Value>, unserializable_value: Option<String>, object_id: Option<String> }
    }
    received {
        /// Lines and columns count from 0.
        CallFrame {
            function_name: String = default,
            script_id: String = default,
            url: String = default,
            line_number: i64 = default,
            column_number: i64 = default,
        }
        Compiled { exception_details: Option<ExceptionDetails> }
        EntryPreview { key: Option<ObjectPreview>, value: ObjectPreview }
        Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> }
        ExceptionDetails {
            text: String,
            url: Option<String>,
            line_number: i64,
            column_number: i64,
            stack_trace: Option<StackTrace>,
            exception: Option<RemoteObject>,
        }
        ExecutionContext {
            id: i64,
            name: String,
            /// Has `frameId` and `isDefault` in a page. The protocol does not describe it.
            aux_data: Value = default,
        }
        ObjectPreview {
            kind as "type": String = default,
            subtype: Option<String>,
            description: String = default,
            overflow: bool = default,
            properties: Vec<PropertyPreview> = default,
            entries: Vec<EntryPreview> = default,
        }
        Instances { objects: RemoteObject }
        InternalProperty { name: String, value: Option<RemoteObject> }
        Properties { result: Vec<Property>, internal_properties: Vec<InternalProperty> = default }
        Property { name: String, value: Option<RemoteObject> }
        PropertyPreview {
            name: String = default,
            kind as "type": String = default,
            subtype: Option<String>,
            value: String = default,
        }
        RemoteObject {
            kind as "type": String = default,
            subtype: Option<String>,
            value: Value = default,
            unserializable_value: Option<String>,
            description: Option<String>,
            object_id: Option<String>,
            preview: Option<ObjectPreview>,
        }
        StackTrace { description: Option<String>, call_frames: Vec<CallFrame>, parent: Option<Box<StackTrace>> }
    }
}

impl Evaluate {
    pub fn new(expression: impl Into<String>) -> Self {
        Self { expression: expression.into(), ..Self::default() }
    }
}

impl CallArgument {
    pub fn value(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub fn object(object_id: String) -> Self {
        Self { object_id: Some(object_id), ..Self::default() }
    }
}
