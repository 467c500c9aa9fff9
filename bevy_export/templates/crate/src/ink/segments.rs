//! Finds the edges that can show, and projects them into one list of segments on the screen.

use bevy::{platform::collections::HashMap, prelude::*, render::render_resource::*};
use bytemuck::{bytes_of, cast_slice};

use super::{
    instances::MOST_WORKGROUPS,
    layouts::*,
    view::{Seen, View},
};

/// What the edges of one dispatch share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    is_posed: bool,
    width_map: Option<AssetId<Image>>,
    width_channel: u32,
    inner_edges: u32,
}

/// From some sides far more edges show than on average: rough ground seen at a low angle.
pub fn wanted_segments(edges: usize, expected: f32) -> u32 {
    (edges as f32).min(SEGMENT_MARGIN * expected + SPARE_SEGMENTS) as u32
}

/// The lists of candidates and of segments must have been cleared.
pub fn find(view: &View, pass: &mut ComputePass, traced: &[Seen]) {
    let mut by_key: HashMap<Key, (Vec<Span>, f32)> = HashMap::new();
    for &Seen {
        instance,
        item,
        place,
        outline,
    } in traced
    {
        let creases = EDGE_HARD * u32::from(outline.crease_width > 0.0);
        let key = Key {
            is_posed: place.posed.is_some(),
            width_map: outline.width_map.as_ref().map(Handle::id),
            width_channel: outline.width_channel as u32,
            inner_edges: if view.smooths_edges() {
                EDGE_SEAM
            } else {
                creases
            },
        };
        let (spans, expected) = by_key.entry(key).or_default();
        let count = item.shape.edges.len() as u32;
        *expected += item.shape.expected;
        spans.extend((0..count).step_by(WORKGROUP as usize).map(|skipped| Span {
            first_edge: place.slot.edge + skipped,
            edge_count: (count - skipped).min(WORKGROUP),
            instance,
            double_sided: item.coat.paint.cull_mode.is_none().into(),
            mirrored: item.is_flipped().into(),
        }));
    }
    let groups = by_key.iter().flat_map(|(key, (all, expected))| {
        all.chunks(MOST_WORKGROUPS).map(move |spans| {
            let expected = expected * spans.len() as f32 / all.len() as f32;
            let edges = spans.iter().map(|span| span.edge_count as usize).sum();
            (key, spans, expected, wanted_segments(edges, expected))
        })
    });
    let groups: Vec<_> = groups.take(MOST_EDGE_GROUPS as usize).collect();
    let wanted: f64 = groups.iter().map(|group| f64::from(group.3)).sum();
    let shrink = (f64::from(view.canvas.segment_capacity) / wanted).min(1.0);

    let mut first = 0;
    for (number, (key, spans, expected, wanted)) in (0..).zip(groups) {
        let group = EdgeGroup {
            number,
            first,
            capacity: (f64::from(wanted) * shrink) as u32,
            inner_edges: key.inner_edges,
            thread_count: view.thread_count(expected),
        };
        first += group.capacity;
        // A uniform's size is a multiple of 16 bytes.
        let uniform = view.gpu.upload(
            BufferUsages::UNIFORM,
            &[bytes_of(&group), &[0; 12]].concat(),
        );
        let listed = view.gpu.upload(BufferUsages::STORAGE, cast_slice(spans));
        let positions = if key.is_posed {
            view.instances.posed_positions.get()
        } else {
            &view.pool.positions
        };
        let width_map = view.image(key.width_map);
        let resources = view
            .resources()
            .buffer("edge_group", &uniform)
            .buffer("spans", &listed)
            .buffer("candidates", view.canvas.candidates.get())
            .buffer("segments", view.canvas.segments.get())
            .buffer("instances", view.instances.rows.get())
            .buffer("edges", &view.pool.edges)
            .buffer("positions", positions)
            .buffer("shells", &view.pool.shells)
            .buffer("uvs", &view.pool.uvs)
            .buffer("colors", &view.pool.colors)
            .with("width_map_texture", &width_map.texture_view)
            .with("width_map_sampler", &width_map.sampler);
        let project = (view.variant(&PROJECT))
            .with([("HAS_WIDTH_MAP", key.width_map.is_some())])
            .with_number("WIDTH_CHANNEL", key.width_channel);
        let threads = uvec2(group.thread_count / WORKGROUP, 1);
        view.gpu.dispatch(
            pass,
            &view.variant(&FIND),
            &resources,
            &[("find_edges", uvec2(spans.len() as u32, 1))],
        );
        view.gpu
            .dispatch(pass, &project, &resources, &[("project_edges", threads)]);
    }
}
