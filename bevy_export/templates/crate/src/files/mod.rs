//! Loads wgtoon's look files. With Bevy's `file_watcher`, saving one restyles the running game.

mod recolor;
#[rustfmt::skip]
mod tables;
mod values;

use std::{
    cmp::Reverse,
    path::{Component, PathBuf},
};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
};
use toml::{Table, Value};

use crate::{AnyMaterial, LookAsset, Override};
use tables::{DEFAULT_MODEL, FORMAT_VERSION, SECTIONS, parameters_of};
use values::Images;

/// What is wrong with a look file.
type Checked<T> = Result<T, String>;

/// A material or a section, as a table sets it.
trait Parameters {
    /// With the values that a table need not give.
    fn plain() -> Self
    where
        Self: Sized;

    fn set(&mut self, name: &str, value: &Value, images: &mut Images) -> Checked<()>;
}

#[derive(Default, TypePath)]
pub struct LookLoader;

impl AssetLoader for LookLoader {
    type Asset = LookAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LookAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let table: Table = str::from_utf8(&bytes)?
            .trim_start_matches('\u{feff}')
            .parse()?;

        // A first reading finds the images that it names, and a second one uses them.
        let mut images = Images::default();
        look_of(&table, &mut images)?;
        for (name, file) in &mut images.files {
            let path = beside(context.path(), name)?;
            *file = context.read_asset_bytes(path).await?;
        }
        images.context = Some(context);
        Ok(look_of(&table, &mut images)?)
    }

    /// Any other name loads too, where the asset's type is known.
    fn extensions(&self) -> &[&str] {
        &["look.toml"]
    }
}

/// A look among the game's assets may not name a file outside them.
fn beside(look: &AssetPath, name: &str) -> Checked<AssetPath<'static>> {
    let mut path = PathBuf::new();
    for step in look.path().with_file_name(name).components() {
        if step != Component::ParentDir || path.file_name().is_none() {
            path.push(step);
        } else {
            path.pop();
        }
    }
    let path = AssetPath::from(path).with_source(look.source().clone_owned());
    match path.is_unapproved() && !look.is_unapproved() {
        true => Err(format!("The image {name} is outside the assets.")),
        false => Ok(path),
    }
}

fn look_of(table: &Table, images: &mut Images) -> Checked<LookAsset> {
    if table.is_empty() {
        return Err("It is empty. A look needs at least a [material] section.".into());
    }
    if table
        .get("version")
        .is_some_and(|version| version.as_integer() != Some(FORMAT_VERSION))
    {
        return Err(format!(
            "This crate reads looks of version {FORMAT_VERSION}. Export it again."
        ));
    }
    // Bloom and the ground belong to no mesh, so the game sets them up itself. Flattening is
    // done to the model's copy.
    for name in table
        .keys()
        .filter(|name| images.context.is_some() && !SECTIONS.contains(&name.as_str()))
    {
        warn!("A look's section {name:?} is not one that Bevy draws.");
    }

    let (model, material) = material_of(table, table, None, images)?;
    let outline = section_of(table, "outline", None, images)?;
    let mut overrides = Vec::new();
    for (glob, own) in table_in(table, "overrides")?.into_iter().flatten() {
        let mut read = || {
            let own = own.as_table().ok_or("It must be a table.")?;
            if let Some(name) = own
                .keys()
                .find(|name| !["material", "outline"].contains(&name.as_str()))
            {
                return Err(format!("It cannot have {name:?}."));
            }
            let (_, material) = material_of(table, own, Some((model, &material)), images)?;
            Ok(Override::new(
                glob,
                material,
                section_of(own, "outline", outline.as_ref(), images)?,
            ))
        };
        overrides.push(read().map_err(|problem| format!("override {glob:?}: {problem}"))?);
    }
    let letters = |glob: &str| glob.chars().filter(|&letter| letter != '*').count();
    overrides.sort_by_cached_key(|each| (Reverse(letters(&each.glob)), each.glob.clone()));
    Ok(LookAsset {
        material,
        outline,
        lines: section_of(table, "lines", None, images)?,
        overrides,
        smooth_edges: true,
    })
}

/// With the name of its model. Another model than the inherited one starts from its own defaults.
fn material_of<'a>(
    look: &Table,
    table: &'a Table,
    inherited: Option<(&'a str, &AnyMaterial)>,
    images: &mut Images,
) -> Checked<(&'a str, AnyMaterial)> {
    let values = table_in(table, "material")?;
    let model = match values.and_then(|values| values.get("model")) {
        Some(name) => name.as_str().ok_or("model must be a name.")?,
        None => inherited.map_or(DEFAULT_MODEL, |(model, _)| model),
    };
    let inherited = inherited
        .filter(|(own, _)| *own == model)
        .map(|(_, material)| material.clone());
    let mut material = inherited.map_or_else(|| recolor::plain_material(look, model), Ok)?;
    let values = values
        .into_iter()
        .flatten()
        .filter(|(name, _)| *name != "model");
    set_all(parameters_of(&mut material), values, images)?;
    Ok((model, material))
}

fn section_of<P: Parameters + Clone>(
    table: &Table,
    name: &str,
    inherited: Option<&P>,
    images: &mut Images,
) -> Checked<Option<P>> {
    let mut section = inherited.cloned().unwrap_or_else(P::plain);
    match table.get(name) {
        None => return Ok(inherited.cloned()),
        Some(Value::Boolean(is_on)) => return Ok(is_on.then_some(section)),
        Some(_) => set_all(
            &mut section,
            table_in(table, name)?.into_iter().flatten(),
            images,
        )?,
    }
    Ok(Some(section))
}

fn set_all<'a>(
    target: &mut dyn Parameters,
    values: impl Iterator<Item = (&'a String, &'a Value)>,
    images: &mut Images,
) -> Checked<()> {
    for (name, value) in values {
        target
            .set(name, value, images)
            .map_err(|problem| format!("{name} {problem}"))?;
    }
    Ok(())
}

fn table_in<'a>(table: &'a Table, name: &str) -> Checked<Option<&'a Table>> {
    let as_table = |value: &'a Value| value.as_table().ok_or(format!("{name} must be a table."));
    table.get(name).map(as_table).transpose()
}
