//! Cuts out the code that a shader's constants switch off.
//!
//! Drivers do the same, but only after translating all of it, which in software takes longer than drawing the frame.

use wgpu::naga::{self, Block, Expression, Handle, Literal, Statement};

/// Parses WGSL that is known to be valid, and prunes it.
pub(super) fn without_dead_code(source: &str) -> Result<naga::Module, String> {
    let mut module = naga::front::wgsl::parse_str(source).map_err(|fault| fault.emit_to_string(source))?;
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entry_points) {
        let known = |condition| {
            let expression = match &function.expressions[condition] {
                Expression::Constant(constant) => &module.global_expressions[module.constants[*constant].init],
                other => other,
            };
            if let Expression::Literal(Literal::Bool(value)) = expression { Some(*value) } else { None }
        };
        function.body = prune(std::mem::take(&mut function.body), &known);
        // A name would keep a dead expression alive.
        function.named_expressions.clear();
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    Ok(module)
}

/// Replaces each `if` whose condition is known by the branch taken, and drops whatever follows a `return`.
fn prune(block: Block, known: &impl Fn(Handle<Expression>) -> Option<bool>) -> Block {
    let mut kept = Block::new();
    for (statement, span) in block.span_into_iter() {
        match statement {
            Statement::If { condition, accept, reject } => match known(condition) {
                Some(taken) => kept.extend_block(prune(if taken { accept } else { reject }, known)),
                None => kept.push(
                    Statement::If { condition, accept: prune(accept, known), reject: prune(reject, known) },
                    span,
                ),
            },
            Statement::Block(inner) => kept.extend_block(prune(inner, known)),
            Statement::Loop { body, continuing, break_if } => {
                kept.push(Statement::Loop { body: prune(body, known), continuing, break_if }, span);
            }
            other => kept.push(other, span),
        }
        if matches!(kept.last(), Some(Statement::Return { .. })) {
            break;
        }
    }
    kept
}
