//! The Debug Adapter Protocol.
//!
//! One thread reads requests. The other answers them, and works on the debugger's journey whenever none is waiting.

mod breakpoints;
mod control;
mod inspect;
mod protocol;
mod wire;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rasterline_runner::Interruption;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::debugger::{Debugger, Heading, Stride};
use crate::host::Host;
use crate::views::Group;
use breakpoints::Wishes;
use control::Session;
use protocol::{Initialize, Request};

/// The machine's CPU is the only one.
const THREAD: u32 = 1;

/// The body of a response, or why the request has failed.
type Answer = Result<Value, String>;

struct Adapter<'host> {
    host: &'host dyn Host,
    interruption: Interruption,
    client: Initialize,
    is_configured: bool,
    session: Option<Session>,
    wishes: Wishes,
    /// What each `variablesReference` stands for, from 1, until the machine moves.
    groups: Vec<Group>,
    /// Events that are to follow the response.
    events: Vec<(&'static str, Value)>,
    is_over: bool,
}

/// Answers the requests in `input` until that ends or the client disconnects. Call it through
/// [`with_large_stack`](rasterline_runner::with_large_stack).
pub fn serve(input: impl Read + Send + 'static, output: &mut dyn Write, host: &dyn Host) -> io::Result<()> {
    let interruption = Interruption::default();
    let requests: Receiver<Result<Request, String>> = listen(input, interruption.clone())?;
    let mut adapter = Adapter {
        host,
        interruption,
        client: Initialize::default(),
        is_configured: false,
        session: None,
        wishes: Wishes::default(),
        groups: Vec::new(),
        events: Vec::new(),
        is_over: false,
    };
    let mut sequence = 1_u64..;
    let mut send = |mut message: Value| {
        message["seq"] = sequence.next().into();
        wire::write(output, &message.to_string())
    };
    while !adapter.is_over {
        let rest: Option<Duration> = adapter.time_to_rest();
        match rest.map_or_else(|| Ok(requests.recv()?), |rest| requests.recv_timeout(rest)) {
            Ok(Ok(request)) => send(adapter.respond(request))?,
            Ok(Err(cause)) => adapter.say("stderr", &format!("a message was not understood: {cause}")),
            Err(RecvTimeoutError::Timeout) => adapter.work(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        adapter.pass_output_on();
        for (event, body) in adapter.events.drain(..) {
            send(json!({ "type": "event", "event": event, "body": body }))?;
        }
    }
    Ok(())
}

/// Reads on a thread of its own, which can also end a test or a statement that keeps the other from listening.
fn listen(input: impl Read + Send + 'static, stop: Interruption) -> io::Result<Receiver<Result<Request, String>>> {
    let (sender, requests) = mpsc::channel::<Result<Request, String>>();
    std::thread::Builder::new().spawn(move || {
        let mut input = BufReader::new(input);
        while let Some(bytes) = wire::read(&mut input) {
            let request: Result<Request, String> = serde_json::from_slice(&bytes).map_err(|error| error.to_string());
            if request.as_ref().is_ok_and(|request| matches!(&*request.command, "pause" | "terminate" | "disconnect")) {
                stop.ask();
            }
            if sender.send(request).is_err() {
                break;
            }
        }
    })?;
    Ok(requests)
}

fn parse<Arguments: DeserializeOwned>(arguments: Value) -> Result<Arguments, String> {
    let arguments: Value = if arguments.is_null() { json!({}) } else { arguments };
    serde_json::from_value(arguments).map_err(|error| format!("the request's arguments are wrong: {error}"))
}

impl Adapter<'_> {
    fn respond(&mut self, Request { seq, command, arguments }: Request) -> Value {
        let mut response: Value =
            json!({ "type": "response", "request_seq": seq, "command": command, "success": true });
        match self.answer(&command, arguments) {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(cause) => {
                // A format would take the user's braces for its own.
                let error: Value = json!({ "id": 1, "format": "{_cause}", "variables": { "_cause": cause } });
                (response["success"], response["message"]) = (false.into(), cause.into());
                response["body"] = if command == "launch" { json!({ "error": error }) } else { json!({}) };
            }
        }
        response
    }

    fn answer(&mut self, command: &str, arguments: Value) -> Answer {
        match command {
            "initialize" => self.initialize(parse(arguments)?),
            "launch" => self.launch(&parse(arguments)?),
            "configurationDone" => self.configuration_done(),
            "terminate" | "disconnect" => self.end(command == "disconnect"),
            "threads" => Ok(json!({ "threads": [{ "id": THREAD, "name": "6502" }] })),
            "setBreakpoints" => self.set_line_breakpoints(parse(arguments)?),
            "setFunctionBreakpoints" => self.set_function_breakpoints(parse(arguments)?),
            "setInstructionBreakpoints" => self.set_instruction_breakpoints(parse(arguments)?),
            "setDataBreakpoints" => self.set_data_breakpoints(parse(arguments)?),
            "setExceptionBreakpoints" => self.set_exception_breakpoints(&parse(arguments)?),
            "dataBreakpointInfo" => self.data_breakpoint_info(parse(arguments)?),
            "continue" => self.resume(Heading::Forward),
            "reverseContinue" => self.resume(Heading::Back),
            "next" => self.step(Stride::Over, Heading::Forward, &parse(arguments)?),
            "stepIn" => self.step(Stride::Into, Heading::Forward, &parse(arguments)?),
            "stepOut" => self.step(Stride::Out, Heading::Forward, &parse(arguments)?),
            "stepBack" => self.step(Stride::Over, Heading::Back, &parse(arguments)?),
            "pause" => self.pause(),
            "exceptionInfo" => self.exception_info(),
            "stackTrace" => self.stack_trace(&parse(arguments)?),
            "scopes" => self.scopes(&parse(arguments)?),
            "variables" => self.variables(&parse(arguments)?),
            "setVariable" => self.set_variable(&parse(arguments)?),
            "setExpression" => self.set_expression(&parse(arguments)?),
            "evaluate" => self.evaluate(&parse(arguments)?),
            "readMemory" => self.read_memory(&parse(arguments)?),
            "writeMemory" => self.write_memory(&parse(arguments)?),
            "disassemble" => self.disassemble(&parse(arguments)?),
            "source" => self.source_text(&parse(arguments)?),
            "rasterline/screen" => self.screen(),
            "rasterline/input" => self.input(parse(arguments)?),
            _ => Err(format!("there is no request `{command}`")),
        }
    }

    fn initialize(&mut self, client: Initialize) -> Answer {
        if client.path_format.as_deref().is_some_and(|format| format != "path") {
            return Err("sources must be named by their paths".to_owned());
        }
        self.client = client;
        self.events.push(("initialized", json!({})));
        let mut capabilities: Value = json!({ "exceptionBreakpointFilters": breakpoints::filters() });
        for feature in [
            "ConfigurationDoneRequest",
            "ConditionalBreakpoints",
            "HitConditionalBreakpoints",
            "LogPoints",
            "FunctionBreakpoints",
            "InstructionBreakpoints",
            "DataBreakpoints",
            "DataBreakpointBytes",
            "StepBack",
            "SteppingGranularity",
            "ExceptionInfoRequest",
            "EvaluateForHovers",
            "SetVariable",
            "SetExpression",
            "ReadMemoryRequest",
            "WriteMemoryRequest",
            "DisassembleRequest",
            "DelayedStackTraceLoading",
            "TerminateRequest",
        ] {
            capabilities[format!("supports{feature}")] = true.into();
        }
        Ok(capabilities)
    }

    fn session(&mut self) -> Result<&mut Session, String> {
        self.session.as_mut().ok_or_else(|| "nothing has been launched".to_owned())
    }

    fn debugger(&mut self) -> Result<&mut Debugger, String> {
        self.session().map(|session| &mut session.debugger)
    }

    fn say(&mut self, category: &str, text: &str) {
        self.events.push(("output", json!({ "category": category, "output": format!("{}\n", text.trim_end()) })));
    }

    fn pass_output_on(&mut self) {
        let lines: Vec<String> =
            self.debugger().map(|debugger| std::mem::take(&mut debugger.output)).unwrap_or_default();
        if !lines.is_empty() {
            self.say("console", &lines.join("\n"));
        }
    }
}
