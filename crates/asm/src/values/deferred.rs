//! Operations that wait for a later symbol or for the linker.
//!
//! They form a tree, which is walked by recursion. A long sum would make that tree as deep as the sum is long, so once
//! a tree has grown large, each further operator joins the node at its top and makes that wider instead.

use std::rc::Rc;

use rasterline_object::BinaryOperator;
use rasterline_source::Diagnostic;

use crate::{Assembler, Fallible, Operation, Value, limits};

/// A tree of more operations than this is long.
const LONGEST_SHORT: u32 = limits::EXPRESSION_DEPTH as u32;

#[derive(Clone, Debug, PartialEq)]
pub struct Deferred {
    /// The operation that is done last.
    pub(crate) operation: Operation,
    /// In a node that has been widened: the operators that are applied before that, from left to right.
    pub(crate) earlier: Vec<BinaryOperator>,
    pub(crate) operands: Vec<Value>,
    /// The number of operations in the whole tree, and its height.
    size: u32,
    depth: u16,
    pub(crate) looks_ahead: bool,
}

impl Deferred {
    /// For a node of binary operators: each with its right operand, in the order in which they apply to the first.
    pub(crate) fn links(&self) -> impl DoubleEndedIterator<Item = (BinaryOperator, &Value)> {
        let last: Option<BinaryOperator> = if let Operation::Binary(last) = self.operation { Some(last) } else { None };
        let earlier = self.earlier.iter().copied().zip(&self.operands[1..]);
        earlier.chain(last.zip(self.operands.last()))
    }
}

impl Value {
    /// The size and the height of its tree of operations.
    fn extent(&self) -> (u32, u16) {
        if let Value::Deferred(deferred) = self { (deferred.size, deferred.depth) } else { (0, 0) }
    }

    pub(crate) fn is_long(&self) -> bool {
        self.extent().0 > LONGEST_SHORT
    }

    /// The work of using it once more, in steps. Each use of a long tree ends up as a copy in the object.
    #[inline]
    pub(crate) fn cost_of_use(&self) -> usize {
        if self.is_long() { 8 * self.extent().0 as usize } else { 0 }
    }
}

fn too_much(what: String) -> Fallible<Value> {
    Err(Diagnostic::error(format!("this leaves more than {what} to the linker")).into())
}

impl Assembler {
    /// An operation that waits for a later symbol or for the linker.
    pub fn defer(&mut self, operation: Operation, mut operands: Vec<Value>) -> Fallible<Value> {
        let looks_ahead: bool = operands.iter().any(Value::looks_ahead);
        let (size, depth): (u32, u16) = operands
            .iter()
            .map(Value::extent)
            .fold((1, 1), |(size, depth), inner| (size + inner.0, depth.max(inner.1 + 1)));
        let is_long: bool = size > LONGEST_SHORT;
        // A character is encoded as things stand now, not as they do when the value is worked out.
        let has_text = || operands.iter().any(|operand| matches!(operand, Value::Text(_)));
        // Another pass is cheaper than a long tree.
        if looks_ahead && (has_text() || (is_long && !self.patching_is_final())) {
            return self.wait_for_next_pass();
        }
        if !looks_ahead {
            for operand in operands.iter_mut().filter(|operand| operand.is_settled()) {
                *operand = Value::integer(self.to_integer(operand)?);
            }
        }
        self.spend(8);
        let node = Deferred { operation, earlier: Vec::new(), operands, size, depth, looks_ahead };
        if is_long { long_value(node) } else { Ok(Value::Deferred(Rc::new(node))) }
    }
}

#[cold]
fn long_value(mut node: Deferred) -> Fallible<Value> {
    if let (Operation::Binary(_), [Value::Deferred(left), right]) = (node.operation, node.operands.as_mut_slice())
        && let Operation::Binary(operator) = left.operation
    {
        let left: &mut Deferred = Rc::make_mut(left);
        node.depth = left.depth.max(right.extent().1 + 1);
        left.earlier.push(operator);
        left.operands.push(std::mem::take(right));
        node.earlier = std::mem::take(&mut left.earlier);
        node.operands = std::mem::take(&mut left.operands);
    }
    if node.size > limits::DEFERRED_SIZE {
        return too_much(format!("{} operations", limits::DEFERRED_SIZE));
    }
    if node.depth > limits::DEFERRED_DEPTH {
        return too_much(format!("{} operations inside one another", limits::DEFERRED_DEPTH));
    }
    Ok(Value::Deferred(Rc::new(node)))
}
