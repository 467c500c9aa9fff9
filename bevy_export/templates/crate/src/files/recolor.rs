//! A look file's `[recolor]`, whose pairs become parameters of each material.

use toml::{Table, Value};

use super::{
    Checked, Images, table_in,
    tables::{MODELS, model_named, parameters_of},
};
use crate::AnyMaterial;

/// The model with its own defaults, and with the look's pairs.
pub fn plain_material(look: &Table, model: &str) -> Checked<AnyMaterial> {
    let mut pairs = match look.get("recolor") {
        Some(Value::Boolean(_)) => Table::new(),
        _ => table_in(look, "recolor")?.cloned().unwrap_or_default(),
    };
    let mut tolerance = pairs.remove("tolerance").unwrap_or(1.into());
    if let Some(plain) = model_named(model).filter(|_| pairs.is_empty()) {
        return Ok(plain);
    }
    let recolored = format!("recolored {model}");
    let mut material = model_named(&recolored).ok_or_else(|| {
        let name = if pairs.is_empty() { model } else { &recolored };
        format!(
            "This crate has no model {name:?}, only {MODELS:?}. Export it again with this look."
        )
    })?;
    if pairs.is_empty() {
        pairs.insert("red".into(), "red".into());
        tolerance = 0.into();
    }

    let target = parameters_of(&mut material);
    let mut set = |name: String, value: &Value| target.set(&name, value, &mut Images::default());
    set("recolor_tolerance".into(), &tolerance)
        .map_err(|problem| format!("tolerance {problem}"))?;
    // A pair that comes twice changes nothing more, so repeats fill the places that are left.
    for (at, (from, to)) in (1..).zip(Vec::from_iter(&pairs).into_iter().cycle()) {
        if set(format!("recolor_to{at}"), &"red".into()).is_err() {
            if at > pairs.len() {
                break;
            }
            return Err(
                "This crate recolours fewer colours. Export it again with this look.".into(),
            );
        }
        set(format!("recolor_from{at}"), &from.as_str().into())
            .and(set(format!("recolor_to{at}"), to))
            .map_err(|problem| format!("recolor {from:?} {problem}"))?;
    }
    Ok(material)
}
