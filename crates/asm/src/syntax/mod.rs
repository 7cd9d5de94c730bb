//! The statement representation, and the parts from which a dialect builds its parser.

mod chain;
mod expression;
mod keywords;
mod operand;
mod parser;
mod plain;
mod postfix;
mod tables;
mod tree;

pub use keywords::Keywords;
pub use parser::Parser;
pub use plain::{PlainLine, PlainLines};
pub use tables::{ByteSet, Infix, Operators, Postfix, Prefix, Syntax};
pub use tree::{
    Computed, ComputedId, Directive, DirectiveId, Expr, ExprId, ExprList, Instruction, Notation, Shape, Statement,
    ValueId,
};
pub(crate) use tree::{Node, StatementId, Tree, TreeMark};
