//! Parsing, by the `cel` crate, behind a guard that keeps deep expressions off the stack.

use ::cel::IdedExpr;
use ::cel::parser::PrattParser;
use ::cel::parser::pratt_parser::{Lexer, TokenKind};

use super::Problem;

/// The server's own limit on an expression's length.
const MAX_CHARACTERS: usize = 100_000;
const MAX_DEPTH: usize = 120;

pub(super) fn parse(source: &str) -> Result<IdedExpr, Problem> {
    if source.chars().count() > MAX_CHARACTERS {
        return Err(Problem::Refused(format!("it is longer than {MAX_CHARACTERS} characters")));
    }
    if is_too_deep(source) {
        return Err(Problem::Unsupported(format!("it is nested more than {MAX_DEPTH} levels deep")));
    }
    let parser = PrattParser::new().enable_optional_syntax(true).max_recursion_depth(u16::MAX);
    parser.parse(source).map_err(|failure| {
        let first = failure.errors.first().map(|error| {
            let (line, column) = error.pos;
            format!(" at {line}:{column}: {}", error.msg.trim_start_matches("Syntax error: "))
        });
        Problem::Refused(format!("syntax error{}", first.unwrap_or_default()))
    })
}

/// What stands between one pair of brackets.
#[derive(Default)]
struct Group {
    /// Operators since the last `,`, `&&` or `||`: these make a balanced tree, and the others a chain.
    chain: usize,
    longest_chain: usize,
    conditionals: usize,
    deepest_child: usize,
}

impl Group {
    fn depth(&self) -> usize {
        1 + self.longest_chain + self.conditionals + self.deepest_child
    }
}

/// Estimates the tree's depth from the tokens: the parser limits brackets, but not `1 + 1 + 1 + ...`.
fn is_too_deep(source: &str) -> bool {
    use TokenKind::*;
    let mut lexer = Lexer::new(source);
    let (mut outer, mut group) = (Vec::new(), Group::default());
    let mut previous = TokEnd;
    for _ in 0..source.len() {
        let token = lexer.lex().kind;
        match token {
            TokEnd => break,
            TokWhitespace | TokComment => continue,
            TokError | TokNull | TokFalse | TokTrue | TokReservedWord | TokIdent | TokColon => {}
            TokInt | TokUint | TokFloat | TokString | TokBytes => {}
            TokComma | TokLogicalAnd | TokLogicalOr => group.chain = 0,
            TokQuestion => group.conditionals += usize::from(!matches!(previous, TokDot | TokLeftBracket | TokComma)),
            TokLeftParen | TokLeftBracket | TokLeftBrace => {
                group.chain += usize::from(token != TokLeftParen);
                group.longest_chain = group.longest_chain.max(group.chain);
                outer.push(std::mem::take(&mut group));
            }
            TokRightParen | TokRightBracket | TokRightBrace => {
                if let Some(parent) = outer.pop() {
                    group = Group { deepest_child: parent.deepest_child.max(group.depth()), ..parent };
                }
            }
            _ => group.chain += 1,
        }
        previous = token;
        group.longest_chain = group.longest_chain.max(group.chain);
        if outer.len() > MAX_DEPTH
            || outer.iter().map(|open| 1 + open.conditionals).sum::<usize>() + group.depth() > MAX_DEPTH
        {
            return true;
        }
    }
    false
}
